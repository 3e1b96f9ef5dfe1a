const net = require('node:net');
const { once } = require('node:events');
const { setImmediate: nextTurn } = require('node:timers/promises');

// Calls play with two idle connections, and prints the first count notes. The server notes what it reads.
module.exports = async function withPairs(count, play) {
  const notes = [];
  const clients = [];
  const peers = [];
  const server = net.createServer({ noDelay: true });

  function note(word) {
    if (notes.push(word) !== count) return;
    console.log(notes.join(' '));
    for (const client of clients) client.end();
    server.close();
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  while (clients.length < 2) {
    clients.push(net.connect({ host: '127.0.0.1', port: server.address().port, noDelay: true }));
    const [peer] = await once(server, 'connection');
    peers.push(peer.on('data', (data) => note(`${data}`)));
  }
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  play(clients, peers, note);
};
