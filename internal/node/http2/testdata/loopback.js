// What the tests share: a server and a client of it, both closed when the test ends.
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { text } = require('node:stream/consumers');

const readKey = (name) => fs.readFileSync(`${__dirname}/../../tls/testdata/keys/${name}`);
const identity = { key: readKey('server.key'), cert: readKey('server.pem') };
const ca = readKey('ca.pem');

async function listen(t, server) {
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

async function connect(t, server, options) {
  const scheme = options?.ca ? 'https' : 'http';
  const client = http2.connect(`${scheme}://127.0.0.1:${await listen(t, server)}`, options);
  t.after(() => client.destroy());
  return client;
}

const serve = (t, onStream, serverOptions, clientOptions) => connect(t, http2.createServer(serverOptions).on('stream', onStream), clientOptions);

async function answerOf(stream) {
  const [headers] = await once(stream, 'response');
  return { headers, status: headers[':status'], body: await text(stream) };
}

module.exports = { identity, ca, listen, connect, serve, answerOf };
