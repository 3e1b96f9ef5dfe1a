const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { identity, ca, listen, connect, serve, answerOf } = require('./loopback.js');

test('settings are packed, exchanged and acknowledged', async (t) => {
  const settings = { maxConcurrentStreams: 2, enableConnectProtocol: true, customSettings: { 99: 1 } };
  assert.deepStrictEqual(http2.getUnpackedSettings(http2.getPackedSettings(settings)), settings);
  assert.throws(() => http2.getPackedSettings({ maxFrameSize: 1 }), { code: 'ERR_HTTP2_INVALID_SETTING_VALUE' });

  const client = await serve(t, (stream, headers) => stream.end(headers[':protocol']), { settings }, { remoteCustomSettings: [99] });
  const [remote] = await once(client, 'remoteSettings');
  assert.deepStrictEqual([remote.maxConcurrentStreams, remote.customSettings], [2, { 99: 1 }]);
  const local = await promisify(client.settings).call(client, { initialWindowSize: 3 });
  assert.deepStrictEqual([local.initialWindowSize, client.pendingSettingsAck], [3, false]);
  client.setLocalWindowSize(1 << 20);
  assert.strictEqual(client.state.localWindowSize, 1 << 20);

  const tunnels = Array.from({ length: 5 }, () => text(client.request({ ':method': 'CONNECT', ':protocol': 'websocket' }).end()));
  assert.deepStrictEqual(await Promise.all(tunnels), Array(5).fill('websocket'));
});

test('a ping comes back with its payload, or is cancelled', async (t) => {
  const client = await serve(t, assert.fail);
  await once(client, 'connect');
  const echo = await new Promise((resolve) => client.ping(Buffer.from('12345678'), (error, duration, payload) => resolve(payload)));
  assert.strictEqual(String(echo), '12345678');
  const unanswered = promisify(client.ping).call(client);
  client.destroy();
  await assert.rejects(unanswered, { code: 'ERR_HTTP2_PING_CANCEL' });
});

test('closing a server finishes its streams and refuses new ones', async (t) => {
  const server = http2.createServer().on('stream', (stream) => {
    server.close();
    setTimeout(() => stream.end('finished'), 20);
  });
  const client = await connect(t, server);
  const ending = Promise.all([text(client.request()), once(client, 'close'), once(server, 'close')]);
  assert.deepStrictEqual(await once(client, 'goaway'), [0, 1, undefined]);
  assert.strictEqual(client.closed, true);
  assert.strictEqual((await ending)[0], 'finished');
});

test('a session that is destroyed gives the peer its code', async (t) => {
  const client = await serve(t, (stream) => stream.on('error', () => {}).session.destroy(11));
  const expected = { code: 'ERR_HTTP2_SESSION_ERROR', message: 'Session closed with error code 11' };
  await Promise.all([assert.rejects(once(client.request(), 'close'), expected), assert.rejects(once(client, 'close'), expected)]);
  assert.throws(() => client.request(), { code: 'ERR_HTTP2_INVALID_SESSION' });
});

test('a failed connection cancels its requests', async (t) => {
  const server = net.createServer();
  const port = await listen(t, server);
  server.close();
  const client = http2.connect(`http://127.0.0.1:${port}`);
  await Promise.all([
    assert.rejects(once(client.request(), 'close'), { code: 'ERR_HTTP2_STREAM_CANCEL' }),
    assert.rejects(once(client, 'close'), { code: 'ECONNREFUSED' }),
  ]);
});

test('a peer that does not speak HTTP/2 is a sessionError', async (t) => {
  const server = http2.createServer();
  net.connect(await listen(t, server), '127.0.0.1').on('error', () => {}).resume().write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  const [error] = await once(server, 'sessionError');
  assert.deepStrictEqual([error.code, error.message], ['ERR_HTTP2_ERROR', 'Received bad client magic byte string']);
});

test('an idle session times out', async (t) => {
  const client = await connect(t, http2.createServer().setTimeout(20));
  await once(client, 'close');
  assert.strictEqual(client.destroyed, true);
});

test('any Duplex can carry a session', async () => {
  const [near, far] = duplexPair();
  http2.performServerHandshake(far).on('stream', (stream) => stream.end('x'.repeat(200_000)));
  const client = http2.connect('http://name', { createConnection: () => near });
  assert.strictEqual((await text(client.request())).length, 200_000);
  assert.throws(() => client.socket.write('a'), { code: 'ERR_HTTP2_NO_SOCKET_MANIPULATION' });
  client.destroy();
});

test('ALPN chooses between HTTP/2 and HTTP/1', async (t) => {
  const options = { ...identity, allowHTTP1: true, origins: ['https://other.test/path'] };
  const server = http2.createSecureServer(options, (req, res) => res.end(`${req.httpVersion} ${req.socket.alpnProtocol}`));
  server.on('session', (session) => session.altsvc('h3=":1"', 'https://other.test'));
  const client = await connect(t, server, { ca });
  const [[origins], [service], { body }] = await Promise.all([once(client, 'origin'), once(client, 'altsvc'), answerOf(client.request())]);
  assert.deepStrictEqual([origins, service, body, client.originSet.length], [['https://other.test'], 'h3=":1"', '2.0 h2', 2]);

  const [response] = await once(https.get({ host: '127.0.0.1', port: server.address().port, ca, agent: false }), 'response');
  assert.strictEqual(await text(response), '1.1 false');
});

test('a client without ALPN is told why it is refused, and an untrusted server gets no request', async (t) => {
  const port = await listen(t, http2.createSecureServer(identity, assert.fail));
  assert.match(await text(tls.connect({ host: '127.0.0.1', port, ca })), /Missing ALPN Protocol/);

  const client = http2.connect(`https://127.0.0.1:${port}`);
  await Promise.all([
    assert.rejects(once(client.request(), 'close'), { code: 'ERR_HTTP2_STREAM_CANCEL' }),
    assert.rejects(once(client, 'close'), { message: /certificate/ }),
  ]);
});
