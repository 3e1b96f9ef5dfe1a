const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

async function serve(t, ...args) {
  const server = http.createServer(...args).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return Object.assign(server, { target: { host: '127.0.0.1', port: server.address().port } });
}

async function exchange(server, request) {
  const socket = net.connect(server.target);
  socket.write(request);
  return (await text(socket)).replace(/Date: .*\r\n/g, '');
}

test('pipelined responses keep the order of their requests', async (t) => {
  const server = await serve(t, (req, res) => setTimeout(() => res.end(req.url), req.url === '/slow' ? 20 : 1));
  assert.strictEqual(
    await exchange(server, 'GET /slow HTTP/1.1\r\nHost: a\r\n\r\nGET /fast HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n'),
    'HTTP/1.1 200 OK\r\nConnection: keep-alive\r\nKeep-Alive: timeout=5\r\nContent-Length: 5\r\n\r\n/slow' +
    'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\n/fast');
});

test('chunked bodies and trailers pass both ways', async (t) => {
  const server = await serve(t, async (req, res) => {
    res.write(await text(req));
    res.addTrailers({ Sum: req.trailers.sum });
    res.end();
  });
  const req = http.request({ ...server.target, method: 'POST' });
  req.write('é'.repeat(100000));
  req.addTrailers({ Sum: '42' });
  const [res] = await once(req.end('!'), 'response');
  assert.strictEqual(await text(res), `${'é'.repeat(100000)}!`);
  assert.deepStrictEqual({ ...res.trailers }, { sum: '42' });
});

test('bad requests get their status', async (t) => {
  const server = await serve(t, (_, res) => res.end());
  for (const [request, status] of [
    ['POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n', 400],
    ['GET / HTTP/1.1\nHost: a\n\n', 400],
    ['GET / HTTP/1.1\r\n\r\n', 400],
    [`GET / HTTP/1.1\r\nHost: ${'a'.repeat(17000)}\r\n\r\n`, 431],
  ]) assert.match(await exchange(server, request), new RegExp(`^HTTP/1.1 ${status} `));
});

test('a line break cannot enter a head', () => {
  const res = new http.ServerResponse({ method: 'GET' });
  assert.throws(() => res.setHeader('a', 'b\r\nc: d'), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => res.writeHead(200, 'OK\r\nc: d'), { code: 'ERR_INVALID_CHAR' });
  assert.throws(() => http.get({ path: '/ HTTP/1.1\r\n' }), { code: 'ERR_UNESCAPED_CHARACTERS' });
});

test('end calls a replaced writeHead, on a re-parented response', async (t) => {
  const extended = Object.create(http.ServerResponse.prototype, { send: { value(body) { this.end(body); } } });
  const server = await serve(t, (_, res) => {
    Object.setPrototypeOf(res, extended);
    const { writeHead } = res;
    res.writeHead = (...args) => writeHead.apply(res.setHeader('Late', 'yes'), args);
    res.send('body');
  });
  const [res] = await once(http.get(server.target), 'response');
  assert.deepStrictEqual([res.headers.late, await text(res)], ['yes', 'body']);
});

test('an agent queues requests for one kept socket', async (t) => {
  const server = await serve(t, (req, res) => res.end(`${req.socket.remotePort}`));
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const ports = await Promise.all([1, 2, 3].map(async () => text((await once(http.get({ ...server.target, agent }), 'response'))[0])));
  assert.strictEqual(new Set(ports).size, 1);
});

test('an upgrade hands over the socket and the bytes after the head', async (t) => {
  const server = await serve(t);
  server.on('upgrade', (_, socket) => socket.end('HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nfirst'));
  const [, socket, head] = await once(http.get({ ...server.target, headers: { Connection: 'upgrade', Upgrade: 'x' } }), 'upgrade');
  assert.strictEqual(head + await text(socket), 'first');
});

test('a client that leaves aborts its request', async (t) => {
  const server = await serve(t);
  const socket = net.connect(server.target);
  socket.write('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\npart');
  const [req] = await once(server, 'request');
  socket.destroy();
  await assert.rejects(text(req), { code: 'ECONNRESET' });
});

test('a head that never ends times out', async (t) => {
  const server = await serve(t, { headersTimeout: 20, connectionsCheckingInterval: 10 });
  assert.match(await exchange(server, 'GET / HTTP/1.1\r\n'), /^HTTP\/1.1 408 /);
});

test('a piped file arrives whole at a slow reader, with or without a length', async (t) => {
  const content = require('node:crypto').randomBytes(6 << 20).toString('hex');
  fs.writeFileSync('large', content);
  const server = await serve(t, (req, res) => {
    if (req.url === '/sized') res.setHeader('Content-Length', content.length);
    fs.createReadStream('large').pipe(res);
  });
  for (const path of ['/sized', '/chunked']) {
    const [res] = await once(http.get({ ...server.target, path }), 'response');
    await new Promise((resolve) => setTimeout(resolve, 20));
    assert.ok(await text(res) === content);
  }
});

test('any duplex can carry HTTP', async () => {
  const [near, far] = duplexPair();
  http.createServer((_, res) => res.end('over a pair')).emit('connection', far);
  const [res] = await once(http.get({ createConnection: () => near }), 'response');
  assert.strictEqual(await text(res), 'over a pair');
});
