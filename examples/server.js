// A plain node:http server. It runs unchanged on Node.
const http = require('node:http');

const server = http.createServer((req, res) => {
  if (req.method === 'POST' && req.url === '/echo') {
    req.pipe(res);
  } else if (req.url === '/') {
    res.setHeader('Content-Type', 'text/plain');
    res.end('Hello from gonode\n');
  } else {
    res.writeHead(404).end('Not found\n');
  }
});

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
