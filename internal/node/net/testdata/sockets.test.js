const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

const host = '127.0.0.1';

async function serve(t, ...args) {
  const server = net.createServer(...args);
  await once(server.listen(0, host), 'listening');
  t.after(() => server.close());
  return { server, port: server.address().port };
}

async function closedPort() {
  const server = net.createServer();
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const failure = async (emitter) => (await once(emitter, 'error'))[0];
const answering = (...addresses) => (_name, _options, done) => done(null, addresses.map((address) => ({ address, family: net.isIP(address) })));

test('a socket describes itself through its life', async (t) => {
  const { port } = await serve(t, (socket) => socket.pipe(socket));
  const socket = net.connect({ host, port, localAddress: host, noDelay: true, keepAlive: true, keepAliveInitialDelay: 2000 });
  assert.deepStrictEqual([socket.readyState, socket.pending, socket.connecting], ['opening', true, true]);
  socket.write('early');
  assert.strictEqual(socket.bytesWritten, 5);

  await once(socket, 'ready');
  assert.deepStrictEqual([socket.readyState, socket.remotePort, socket.remoteFamily, socket.localAddress], ['open', port, 'IPv4', host]);
  assert.strictEqual(socket.setNoDelay(false).setKeepAlive(false).unref().ref(), socket);
  assert.ok(socket._handle.fd > 2 && socket._handle.hasRef());
  socket.end();
  assert.strictEqual(socket.readyState, 'readOnly');
  assert.strictEqual(await text(socket), 'early');
  assert.deepStrictEqual([socket.readyState, socket.bytesRead, socket._handle, socket.bufferSize], ['closed', 5, null, undefined]);
});

test('a closed socket connects again', async (t) => {
  const { port } = await serve(t, (socket) => socket.end('hello'));
  const socket = new net.Socket().resume();
  for (let round = 0; round < 2; round++) {
    assert.deepStrictEqual(await once(socket.connect(port, host), 'close'), [false]);
    assert.strictEqual(socket.bytesRead, 5);
  }
});

test('a refused connection names its address', async () => {
  const port = await closedPort();
  const { code, syscall, address } = await failure(net.connect(port, host));
  assert.deepStrictEqual([code, syscall, address], ['ECONNREFUSED', 'connect', host]);
  assert.strictEqual((await failure(net.connect('absent.sock'))).code, 'ENOENT');
});

test('each address of a name is tried in turn', async (t) => {
  const { port } = await serve(t, (socket) => socket.end());
  const blockList = new net.BlockList();
  blockList.addAddress('::1', 'ipv6');
  const lookup = answering('::1', host);
  const socket = net.connect({ host: 'both.test', port, lookup, blockList, autoSelectFamilyAttemptTimeout: 500 }).resume();
  await once(socket, 'connect');
  assert.strictEqual(socket.remoteAddress, host);

  const error = await failure(net.connect({ host: 'both.test', port: await closedPort(), lookup, blockList }));
  assert.deepStrictEqual(error.errors.map(({ code }) => code), ['ERR_IP_BLOCKED', 'ECONNREFUSED']);
});

test('a bad answer from a look-up fails the socket', async () => {
  const codeFor = async (...answer) => {
    const lookup = (_name, _options, done) => setImmediate(done, ...answer);
    return (await failure(net.connect({ host: 'odd.test', port: 1, autoSelectFamily: false, lookup }))).code;
  };
  assert.strictEqual(await codeFor(Object.assign(new Error('lost'), { code: 'ELOST' })), 'ELOST');
  assert.strictEqual(await codeFor(null, 'not an address', 4), 'ERR_INVALID_IP_ADDRESS');
  assert.strictEqual(await codeFor(null, host, 5), 'ERR_INVALID_ADDRESS_FAMILY');
});

test('the family option reaches a look-up as it was given', () => {
  const family = Symbol('family');
  let seen;
  net.connect({ host: 'odd.test', port: 1, family, lookup: (_name, options) => { seen = options.family; } }).destroy();
  assert.strictEqual(seen, family);
});

test('bad arguments throw', () => {
  assert.throws(() => net.connect({}), { code: 'ERR_MISSING_ARGS' });
  assert.throws(() => net.connect({ host, port: 70000 }), { code: 'ERR_SOCKET_BAD_PORT' });
  assert.throws(() => net.connect({ host, port: true }), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => net.connect({ host, port: 1, localAddress: 'here' }), { code: 'ERR_INVALID_IP_ADDRESS' });
  assert.throws(() => new net.Socket({ objectMode: true }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new net.Socket({ fd: fs.openSync(__filename) }), { code: 'ERR_INVALID_FD_TYPE' });
  assert.throws(() => new net.Socket().setTimeout(-1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => net.createServer().listen({}), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a write fails if the socket closes before it connects', async (t) => {
  const { port } = await serve(t);
  const socket = net.connect(port, host);
  const written = new Promise((resolve) => socket.write('lost', resolve));
  socket.destroy();
  assert.strictEqual((await written).code, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION');
});

test('resetAndDestroy resets the peer', async (t) => {
  const { port } = await serve(t, (socket) => socket.once('data', () => socket.resetAndDestroy()));
  const socket = net.connect(port, host);
  socket.write('hello');
  assert.strictEqual((await failure(socket)).code, 'ECONNRESET');
});

test('silence times out without closing', async (t) => {
  const { port } = await serve(t, (socket) => socket.resume());
  const socket = net.connect({ host, port, timeout: 5 });
  await once(socket, 'timeout');
  assert.deepStrictEqual([socket.timeout, socket.destroyed], [5, false]);
  socket.destroy();
});

test('onread fills a buffer of the caller, and can pause', async (t) => {
  const { port } = await serve(t, (socket) => socket.end('abcdefgh'));
  const pieces = [];
  const callback = (size, buffer) => {
    pieces.push(buffer.toString('utf8', 0, size));
    setImmediate(() => socket.resume());
    return false;
  };
  const socket = net.connect({ host, port, onread: { buffer: () => Buffer.alloc(3), callback } });
  while (pieces.length < 3) await new Promise(setImmediate);
  assert.deepStrictEqual(pieces, ['abc', 'def', 'gh']);
  socket.destroy();
});

test('a server drops connections over its limit', async (t) => {
  const { server, port } = await serve(t, (socket) => socket.resume());
  server.maxConnections = 1;
  const first = net.connect(port, host);
  await once(server, 'connection');
  net.connect(port, host).resume();
  const [dropped] = await once(server, 'drop');
  assert.deepStrictEqual([dropped.localPort, dropped.remoteAddress], [port, host]);
  assert.strictEqual(await new Promise((resolve) => server.getConnections((_error, count) => resolve(count))), 1);
  first.destroy();
});

test('a server reports a taken port, and a needless close', async (t) => {
  const { server, port } = await serve(t);
  assert.throws(() => server.listen(0, host), { code: 'ERR_SERVER_ALREADY_LISTEN' });
  const second = net.createServer().listen(port, host);
  assert.strictEqual((await failure(second)).code, 'EADDRINUSE');
  assert.strictEqual((await new Promise((resolve) => second.close(resolve))).code, 'ERR_SERVER_NOT_RUNNING');
});

test('a server closes on a signal, and on disposal', async () => {
  const controller = new AbortController();
  const aborted = net.createServer().listen({ host, port: 0, signal: controller.signal }, () => controller.abort());
  await once(aborted, 'close');

  const disposed = net.createServer().listen('disposed.sock').unref().ref();
  await once(disposed, 'listening');
  assert.strictEqual(disposed.address(), 'disposed.sock');
  await disposed[Symbol.asyncDispose]();
  assert.strictEqual(disposed.listening, false);
});

test('a block list matches addresses, ranges and subnets, and survives JSON', () => {
  const list = new net.BlockList();
  list.addAddress(new net.SocketAddress({ address: '192.0.2.1' }));
  list.addRange('192.0.2.10', '192.0.2.20');
  list.addSubnet('2001:db8::', 32, 'ipv6');
  const copy = new net.BlockList();
  copy.fromJSON(JSON.stringify(list));
  for (const each of [list, copy]) {
    assert.deepStrictEqual(['192.0.2.1', '192.0.2.15', '192.0.2.21'].map((address) => each.check(address)), [true, true, false]);
    assert.strictEqual(each.check('2001:db8::5', 'ipv6'), true);
  }
  assert.throws(() => list.addRange('192.0.2.9', '192.0.2.1'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a SocketAddress is parsed from text', () => {
  const { address, port, family } = net.SocketAddress.parse('[::1]:8080');
  assert.deepStrictEqual([address, port, family], ['::1', 8080, 'ipv6']);
  assert.strictEqual(net.SocketAddress.parse('nowhere'), undefined);
});
