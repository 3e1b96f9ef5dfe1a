// Bodies of a megabyte, piped back.
const server = require('node:http').createServer((req, res) => req.pipe(res));
require('./support/http.cjs')({ server, count: 200, options: { method: 'PUT' }, body: Buffer.alloc(1 << 20, 'x') });
