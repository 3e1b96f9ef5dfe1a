// The options of a TLS server and of its clients, from the tls package's test keys.
const fs = require('node:fs');
const read = (name) => fs.readFileSync(`${__dirname}/../../../internal/node/tls/testdata/keys/${name}`);
exports.server = { key: read('server.key'), cert: read('server.pem') };
exports.client = { ca: read('ca.pem'), servername: 'localhost' };
