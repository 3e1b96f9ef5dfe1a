// Small GET and POST requests with fetch.
const lanes = require('./support/lanes.cjs');
const server = require('node:http').createServer((req, res) => {
  res.setHeader('Content-Type', 'application/json');
  req.resume().on('end', () => res.end(JSON.stringify({ url: req.url })));
});
server.listen(0, '127.0.0.1', async () => {
  const base = `http://127.0.0.1:${server.address().port}`;
  console.log(await lanes(16, 1500, async (i) => {
    const response = await fetch(`${base}/${i}`, i % 2 ? { method: 'POST', body: '{"a":1}', headers: { 'Content-Type': 'application/json' } } : {});
    return (await response.json()).url.length + response.headers.get('content-type').length;
  }));
  server.close();
});
