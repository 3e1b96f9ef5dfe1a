const fs = require('node:fs');
const http = require('node:http');

const server = http.createServer((request, response) => {
  console.log('request');
  fs.stat('.', () => response.end());
  fs.lstat('.', () => console.log('lstat'));
  setImmediate(() => console.log('immediate'));
});

server.listen(0, '127.0.0.1', async () => {
  fs.access('.', () => console.log('access'));
  fs.realpath.native('.', () => console.log('realpath'));
  await fetch(`http://127.0.0.1:${server.address().port}`);
  console.log('response');
  server.close();
});
