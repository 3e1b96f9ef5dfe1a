// The codes that a server and a client give for a peer that does not speak TLS.
const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const tls = require('node:tls');

const identity = { key: fs.readFileSync(`${__dirname}/keys/server.key`), cert: fs.readFileSync(`${__dirname}/keys/server.pem`) };
const send = (text) => (socket) => socket.end(text, 'latin1');
const hello = (socket) => (socket.server ? '\x02' : '\x01');

async function listen(t, server) {
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

for (const [name, code, misbehave, clientCode = code] of [
  ['a request', 'ERR_SSL_HTTP_REQUEST', send('GET / HTTP/1.1\r\n\r\n')],
  ['a proxy request', 'ERR_SSL_HTTPS_PROXY_REQUEST', send('CONNECT a:1 HTTP/1.1\r\n\r\n')],
  ['other text', 'ERR_SSL_WRONG_VERSION_NUMBER', send('hello, world\n')],
  ['data before a handshake', 'ERR_SSL_UNEXPECTED_MESSAGE', send('\x17\x03\x03\x00\x01a')],
  ['an unknown message', 'ERR_SSL_UNEXPECTED_MESSAGE', send('\x16\x03\x03\x00\x04\x63\x00\x00\x00')],
  ['an oversized record', 'ERR_SSL_DATA_LENGTH_TOO_LONG', send('\x16\x03\x03\xff\xffa')],
  ['a short hello', 'ERR_SSL_LENGTH_MISMATCH', (socket) => send(`\x16\x03\x03\x00\x06${hello(socket)}\x00\x00\x02\x03\x03`)(socket)],
  ['a huge hello', 'ERR_SSL_EXCESSIVE_MESSAGE_SIZE', (socket) => send(`\x16\x03\x03\x00\x04${hello(socket)}\xff\xff\xff`)(socket)],
  ['an alert', 'ERR_SSL_UNEXPECTED_MESSAGE', send('\x15\x03\x03\x00\x02\x02\x70'), 'ERR_SSL_TLSV1_UNRECOGNIZED_NAME'],
  ['part of a record', 'ECONNRESET', send('\x16\x03\x01\x01\x00a')],
  ['a reset', 'ECONNRESET', (socket) => socket.resetAndDestroy()],
]) {
  test(`a client that sends ${name}`, async (t) => {
    const server = tls.createServer(identity);
    const client = net.connect(await listen(t, server)).on('error', () => {}).resume();
    await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    misbehave(client);
    const [error] = await once(server, 'tlsClientError');
    assert.strictEqual(error.code, code);
  });

  test(`a server that sends ${name}`, async (t) => {
    const server = net.createServer((socket) => socket.on('error', () => {}).once('data', () => misbehave(socket)));
    const [error] = await once(tls.connect(await listen(t, server)), 'error');
    assert.strictEqual(error.code, clientCode);
  });
}

test('a corrupt record is an error, and then the end', async (t) => {
  const server = tls.createServer(identity);
  const target = await listen(t, server);
  const client = tls.connect({ ...target, rejectUnauthorized: false });
  const [[plain]] = await Promise.all([once(server, 'connection'), once(client, 'session')]);
  const seen = [];
  client.on('error', ({ code }) => seen.push(code)).on('end', () => seen.push('end')).resume();

  fs.writeSync(plain._handle.fd, `\x17\x03\x03\x00\x30${'a'.repeat(48)}`);
  client.end();
  await new Promise((resolve) => client.on('close', resolve));
  assert.deepStrictEqual(seen, ['ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC', 'end']);
});
