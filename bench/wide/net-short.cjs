// Connect, send, read the echo, close.
const net = require('node:net');
const lanes = require('./support/lanes.cjs');
const server = net.createServer((socket) => socket.pipe(socket));
server.listen(0, '127.0.0.1', async () => {
  console.log(await lanes(16, 2500, (i) => new Promise((resolve, reject) => {
    let bytes = 0;
    net.connect(server.address().port, '127.0.0.1').on('error', reject)
      .on('data', (data) => { bytes += data.length; })
      .on('close', () => resolve(bytes))
      .end(`message ${i}`);
  })));
  server.close();
});
