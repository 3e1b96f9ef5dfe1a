// Small JSON request bodies.
const server = require('node:http').createServer((req, res) => {
  const chunks = [];
  req.on('data', (chunk) => chunks.push(chunk));
  req.on('end', () => res.end(JSON.parse(Buffer.concat(chunks)).name));
});
const options = { method: 'POST', headers: { 'Content-Type': 'application/json' } };
require('./support/http.cjs')({ server, count: 5000, options, body: JSON.stringify({ name: 'Ada', tags: ['a', 'b'], age: 36 }) });
