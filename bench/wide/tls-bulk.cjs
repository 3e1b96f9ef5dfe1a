// 200 MB through one TLS connection.
const tls = require('node:tls');
const { once } = require('node:events');
const certificates = require('./support/certificates.cjs');
const block = Buffer.alloc(1 << 16, 'x');
const server = tls.createServer(certificates.server, async (socket) => {
  for (let i = 0; i < 3200; i++) if (!socket.write(block)) await once(socket, 'drain');
  socket.end();
});
server.listen(0, '127.0.0.1', () => {
  let bytes = 0;
  tls.connect({ host: '127.0.0.1', port: server.address().port, ...certificates.client })
    .on('data', (data) => { bytes += data.length; })
    .on('end', () => server.close(() => console.log(bytes)));
});
