// Socket.IO over each transport: rooms, acknowledgements and binary data.
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { listen } from '../loopback.mjs';

const server = createServer();
const hub = new Server(server);
hub.on('connection', (socket) => {
  socket.join(socket.handshake.auth.room);
  socket.on('reverse', (bytes, reply) => reply(bytes.reverse()));
});
const url = await listen(server);

for (const transport of ['polling', 'websocket']) {
  const client = io(url, { transports: [transport], auth: { room: transport }, forceNew: true, reconnection: false });
  client.on('roll call', (reply) => reply(`here by ${transport}`));
  console.log(await client.emitWithAck('reverse', Buffer.from([1, 2, 3])));
  console.log(await hub.to(transport).timeout(10_000).emitWithAck('roll call'));
}
await hub.close();
