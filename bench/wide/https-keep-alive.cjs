// Small requests over TLS.
const http = require('node:https');
const certificates = require('./support/certificates.cjs');
const server = http.createServer(certificates.server, (req, res) => res.end(req.url));
require('./support/http.cjs')({ http, server, count: 4000, options: certificates.client });
