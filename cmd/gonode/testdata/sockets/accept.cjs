// Connects made in sequence are accepted in that sequence, over TCP and Unix sockets.
const net = require('node:net');
const { once } = require('node:events');

async function connectThree(address) {
  const seen = [];
  const server = net.createServer((socket) => socket.on('data', (name) => seen.push(`${name}`)));
  await once(server.listen(address), 'listening');
  const target = { ...address, port: server.address().port };
  await Promise.all(['a', 'b', 'c'].map((name) => once(net.connect(target).end(name), 'close')));
  server.close();
  return seen.join('');
}

connectThree({ host: '127.0.0.1', port: 0 }).then(async (overTCP) => {
  console.log(overTCP, await connectThree({ path: `${process.pid}.sock` }));
});
