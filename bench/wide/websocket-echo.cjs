// The WebSocket global against a server of the ws package.
const { WebSocketServer } = require('ws');
const lanes = require('./support/lanes.cjs');
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, async () => {
  console.log(await lanes(8, 8, () => new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
    let left = 1500, length = 0;
    socket.onopen = () => socket.send('hello');
    socket.onclose = () => resolve(length);
    socket.onmessage = ({ data }) => {
      length += data.length;
      if (--left > 0) socket.send(`message ${left}`);
      else socket.close();
    };
  })));
  server.close();
});
server.on('connection', (socket) => socket.on('message', (data, binary) => socket.send(data, { binary })));
