// Responses written in ten pieces.
const server = require('node:http').createServer((req, res) => {
  res.setHeader('Content-Type', 'text/plain');
  for (let i = 0; i < 10; i++) res.write(`row ${i} of ${req.url}\n`);
  res.end();
});
require('./support/http.cjs')({ server, count: 4000 });
