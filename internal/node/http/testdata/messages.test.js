const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

const host = '127.0.0.1';

async function serve(t, ...args) {
  const server = http.createServer(...args);
  await once(server.listen(0, host), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { server, target: { host, port: server.address().port, agent: false } };
}

function exchange(target, request) {
  const socket = net.connect(target);
  socket.write(request);
  return text(socket);
}

const head = (...lines) => [...lines, '', ''].join('\r\n');
const failure = async (emitter) => (await once(emitter, 'error'))[0];

test('repeated headers are merged by their kind', async (t) => {
  const { server, target } = await serve(t, (_req, res) => res.end());
  const repeated = ['Cookie', 'Set-Cookie', 'Age', 'X-Other'].flatMap((name) => [`${name}: 1`, `${name}: 2`]);
  exchange(target, head('GET / HTTP/1.0', ...repeated));
  const [req] = await once(server, 'request');
  assert.deepStrictEqual({ ...req.headers }, { cookie: '1; 2', 'set-cookie': ['1', '2'], age: '1', 'x-other': '1, 2' });
  assert.deepStrictEqual(req.headersDistinct.age, ['1', '2']);
});

test('many headers keep their order when some are removed', () => {
  const message = new http.OutgoingMessage();
  const names = Array.from({ length: 50 }, (_, i) => `X-${i}`);
  for (const name of names) message.setHeader(name, name);
  message.removeHeader('x-40');
  assert.deepStrictEqual([message.hasHeader('X-40'), message.getHeader('x-41')], [false, 'X-41']);
  assert.deepStrictEqual(message.getRawHeaderNames(), names.toSpliced(40, 1));
});

test('interim responses and trailers reach the client', async (t) => {
  const { target } = await serve(t, (_req, res) => {
    res.writeProcessing();
    res.writeEarlyHints({ link: ['</a.css>; rel=preload'], 'x-hint': 'yes' });
    res.write('body');
    res.addTrailers({ 'X-Sum': ['1', '2'] });
    res.end();
  });
  const interim = [];
  const req = http.get({ ...target, headers: { expect: '100-continue' } });
  req.on('information', ({ statusCode, rawHeaders }) => interim.push([statusCode, ...rawHeaders]));
  const [res] = await once(req, 'response');
  assert.strictEqual(await text(res), 'body');
  assert.deepStrictEqual(interim, [[100], [102], [103, 'Link', '</a.css>; rel=preload', 'x-hint', 'yes']]);
  assert.deepStrictEqual({ ...res.trailers }, { 'x-sum': '1, 2' });
});

test('a response that can have no body is not chunked', async (t) => {
  const { target } = await serve(t, (_req, res) => {
    res.sendDate = false;
    res.writeHead(204, { 'Transfer-Encoding': 'chunked' }).end('dropped');
  });
  const reply = await exchange(target, head('GET / HTTP/1.1', 'Host: a'));
  assert.strictEqual(reply, head('HTTP/1.1 204 No Content', 'Transfer-Encoding: chunked', 'Connection: close'));
});

test('a wrapped _storeHeader can change the head', async (t) => {
  const { target } = await serve(t, (_req, res) => {
    const store = res._storeHeader;
    res._storeHeader = (line, fields) => store.call(res, line.replace('OK', 'Fine'), fields);
    res.setHeader('X-Kept', ['a', 'b']).end();
  });
  const [res] = await once(http.get(target), 'response');
  assert.deepStrictEqual([res.resume().statusMessage, res.headers['x-kept']], ['Fine', 'a, b']);
});

test('misuse of a response is reported', async (t) => {
  const { server, target } = await serve(t);
  http.get(target, (reply) => reply.resume());
  const [, res] = await once(server, 'request');
  assert.throws(() => res.writeHead(42), { code: 'ERR_HTTP_INVALID_STATUS_CODE' });
  assert.throws(() => res.setHeader('a b', '1'), { code: 'ERR_INVALID_HTTP_TOKEN' });
  assert.throws(() => res.setHeader('a', '1\r\n'), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => res.write(null), { code: 'ERR_STREAM_NULL_VALUES' });
  res.end();
  assert.throws(() => res.setHeader('a', '1'), { code: 'ERR_HTTP_HEADERS_SENT' });
  res.write('late');
  assert.strictEqual((await failure(res)).code, 'ERR_STREAM_WRITE_AFTER_END');
});

test('a bad chunk size is refused before its line ends', async (t) => {
  const { target } = await serve(t, (req) => req.resume());
  const reply = await exchange(target, `${head('POST / HTTP/1.1', 'Host: a', 'Transfer-Encoding: chunked')}W`);
  assert.strictEqual(reply, head('HTTP/1.1 400 Bad Request', 'Connection: close'));
});

test('a server times out a silent connection', async (t) => {
  const { server, target } = await serve(t);
  server.setTimeout(5);
  assert.strictEqual(await exchange(target, ''), '');
});

test('a destroyed response hangs up on the client', async (t) => {
  const { target } = await serve(t, (_req, res) => res.destroy());
  assert.strictEqual((await failure(http.get(target))).message, 'socket hang up');
});

test('a request times out, and is then aborted by its signal', async (t) => {
  const { target } = await serve(t);
  const controller = new AbortController();
  const req = http.get({ ...target, signal: controller.signal }).setTimeout(5, () => controller.abort());
  req.setNoDelay(true);
  assert.strictEqual((await failure(req)).name, 'AbortError');
});

test('a request that is destroyed before it has a socket says so', async (t) => {
  const { target } = await serve(t);
  assert.strictEqual((await failure(http.get(target).destroy())).code, 'ECONNRESET');
});

test('a stream that emits an error under a request is destroyed', async () => {
  const [socket] = duplexPair();
  const req = http.get({ createConnection: () => socket });
  await once(req, 'socket');
  setImmediate(() => socket.emit('error', new Error('broken')));
  assert.strictEqual((await failure(req)).message, 'broken');
  assert.strictEqual(socket.destroyed, true);
});
