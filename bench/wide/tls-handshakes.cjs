// Short TLS connections.
const tls = require('node:tls');
const certificates = require('./support/certificates.cjs');
const lanes = require('./support/lanes.cjs');
const server = tls.createServer(certificates.server, (socket) => socket.end('hello'));
server.listen(0, '127.0.0.1', async () => {
  console.log(await lanes(8, 200, async () => {
    let bytes = 0;
    for await (const data of tls.connect({ host: '127.0.0.1', port: server.address().port, ...certificates.client })) bytes += data.length;
    return bytes;
  }));
  server.close();
});
