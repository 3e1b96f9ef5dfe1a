const fs = require('node:fs');
const net = require('node:net');

const server = net.createServer((socket) => {
  console.log('accepted');
  fs.stat('.', () => console.log('stat'));
  fs.lstat('.', () => socket.end('hello'));
  setImmediate(() => console.log('immediate'));
  server.close();
});

server.listen(`${process.pid}.sock`, () => {
  fs.access('.', () => console.log('access'));
  fs.realpath.native('.', () => console.log('realpath'));
  net.connect(server.address()).on('data', (data) => console.log(`${data}`));
});
