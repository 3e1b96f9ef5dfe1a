const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');

async function serve(t, handler, ...where) {
  const server = net.createServer(handler).listen(...where.length > 0 ? where : [0, '127.0.0.1']);
  t.after(() => server.close());
  await once(server, 'listening');
  return server;
}

test('an echo larger than the kernel buffers comes back whole', async (t) => {
  const server = await serve(t, (socket) => socket.pipe(socket));
  const sent = Buffer.alloc(8 << 20, 'abcdefg');
  const client = net.connect(server.address().port, '127.0.0.1').end(sent);
  assert.ok((await buffer(client)).equals(sent));
  assert.deepStrictEqual([client.bytesRead, client.bytesWritten], [sent.length, sent.length]);
});

test('a Unix socket serves', async (t) => {
  const server = await serve(t, (socket) => socket.end('local'), 'test.sock');
  assert.strictEqual(server.address(), 'test.sock');
  assert.strictEqual(await text(net.connect('test.sock')), 'local');
});

test('a port in use is an error that names it', async (t) => {
  const { port } = (await serve(t)).address();
  const [error] = await once(net.createServer().listen(port, '127.0.0.1'), 'error');
  assert.strictEqual(error.message, `listen EADDRINUSE: address already in use 127.0.0.1:${port}`);
});

test('a reset reaches the peer', async (t) => {
  const server = await serve(t, (socket) => socket.once('data', () => socket.resetAndDestroy()));
  const client = net.connect(server.address().port, '127.0.0.1', () => client.write('x'));
  assert.strictEqual((await once(client, 'error'))[0].code, 'ECONNRESET');
});

test('silence times out without closing', async (t) => {
  const server = await serve(t, (socket) => socket.resume());
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', timeout: 20 });
  await once(client, 'timeout');
  assert.strictEqual(client.destroyed, false);
  client.end();
});

test('the next address is tried when one refuses', async (t) => {
  const server = await serve(t, (socket) => socket.end());
  const lookup = (_, __, done) => setImmediate(done, null, [{ address: '127.0.0.2', family: 4 }, { address: '127.0.0.1', family: 4 }]);
  const client = net.connect({ port: server.address().port, host: 'service', lookup });
  await once(client, 'connect');
  assert.strictEqual(client.remoteAddress, '127.0.0.1');
  assert.strictEqual(client.autoSelectFamilyAttemptedAddresses.length, 2);
});

test('a block list matches subnets and mapped addresses', () => {
  const list = new net.BlockList();
  list.addSubnet('10.1.0.0', 16);
  assert.deepStrictEqual([list.check('10.1.2.3'), list.check('10.2.0.0'), list.check('::ffff:10.1.0.1', 'ipv6')], [true, false, true]);
});
