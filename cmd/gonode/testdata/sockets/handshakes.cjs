// Node takes each step of a TLS handshake on the loop, so none overtakes another.
const fs = require('node:fs');
const path = require('node:path');
const tls = require('node:tls');

const keyFile = (name) => fs.readFileSync(path.join(__dirname, '../../../../internal/node/tls/testdata/keys', name));
const seen = [];
const server = tls.createServer({ key: keyFile('server.key'), cert: keyFile('server.pem') }, (socket) => {
  socket.on('data', (name) => {
    if (seen.push(`${name}`) === 2) server.close(() => console.log(seen.join('')));
  });
});

server.listen(0, '127.0.0.1', () => {
  const target = { host: '127.0.0.1', port: server.address().port, rejectUnauthorized: false };
  for (const name of ['a', 'b']) tls.connect(target).end(name).resume();
});
