// Requests made in sequence to an address reach the handler, and are answered, in that sequence.
const http = require('node:http');

const seen = [];
const server = http.createServer((request, response) => {
  seen.push(request.url);
  response.end(request.url.toUpperCase());
});

server.listen(0, '127.0.0.1', async () => {
  const get = async (path) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`);
    seen.push(await response.text());
  };
  await Promise.all([get('/a'), get('/b')]);
  console.log(seen.join(' '));
  server.close();
});
