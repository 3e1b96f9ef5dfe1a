// Datagrams sent back and forth.
const dgram = require('node:dgram');
const server = dgram.createSocket('udp4'), client = dgram.createSocket('udp4');
let left = 25000, bytes = 0;
server.on('message', (message, from) => server.send(message, from.port, from.address));
client.on('message', (message, from) => {
  bytes += message.length;
  if (--left > 0) return client.send(`ping ${left}`, from.port, from.address);
  client.close();
  server.close(() => console.log(bytes));
});
server.bind(0, '127.0.0.1', () => client.send('ping', server.address().port, '127.0.0.1'));
