// Many short lines written to one socket.
const net = require('node:net');
const { once } = require('node:events');
const server = net.createServer(async (socket) => {
  let length = 0;
  for await (const text of socket.setEncoding('utf8')) length += text.length;
  server.close(() => console.log(length));
});
server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', async () => {
    for (let i = 0; i < 150000; i++) if (!socket.write(`SET key:${i} value\r\n`)) await once(socket, 'drain');
    socket.end();
  });
});
