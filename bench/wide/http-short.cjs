// One connection for each request.
const server = require('node:http').createServer((req, res) => res.end(req.url));
require('./support/http.cjs')({ server, count: 1500, options: { agent: false } });
