// A host name is looked up on the pool, so the second connect can overtake the first.
const net = require('node:net');

const seen = [];
const server = net.createServer((socket) => {
  socket.on('data', (name) => {
    if (seen.push(`${name}`) === 2) server.close(() => console.log(seen.join('')));
  });
});

server.listen(0, '127.0.0.1', () => {
  for (const name of ['a', 'b']) net.connect({ host: 'localhost', family: 4, port: server.address().port }).end(name);
});
