// Responses that wait for something first.
const { setImmediate } = require('node:timers/promises');
const server = require('node:http').createServer(async (req, res) => {
  await setImmediate();
  res.writeHead(200, { 'Content-Type': 'application/json' });
  res.end(JSON.stringify({ url: req.url }));
});
require('./support/http.cjs')({ server, count: 5000 });
