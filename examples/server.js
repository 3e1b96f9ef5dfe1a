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

const host = process.env.LISTEN_HOST ?? '127.0.0.1';
server.listen(Number(process.env.PORT ?? 3000), host, () => {
  console.log(`Listening on http://${host}:${server.address().port}`);
});
