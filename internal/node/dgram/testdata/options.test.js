const assert = require('node:assert');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test } = require('node:test');

const host = '127.0.0.1';

async function bound(t, options, port = 0) {
  const socket = dgram.createSocket({ type: 'udp4', ...options });
  t.after(() => socket.close());
  await once(socket.bind(port, host), 'listening');
  return socket;
}

test('reuseAddr shares a port', async (t) => {
  const { port } = (await bound(t, { reuseAddr: true })).address();
  assert.strictEqual((await bound(t, { reuseAddr: true }, port)).address().port, port);
  await assert.rejects(bound(t, {}, port), { code: 'EADDRINUSE' });
});

test('options', async (t) => {
  const socket = await bound(t, { recvBufferSize: 20_000 });
  socket.setSendBufferSize(30_000);
  assert.ok(socket.getRecvBufferSize() >= 20_000 && socket.getSendBufferSize() >= 30_000);
  assert.throws(() => socket.setRecvBufferSize(-1), { code: 'ERR_SOCKET_BAD_BUFFER_SIZE' });

  assert.deepStrictEqual([socket.setTTL(9), socket.setMulticastTTL(2), socket.setMulticastLoopback(true)], [9, 2, true]);
  socket.setBroadcast(false);
  socket.setMulticastInterface(host);
  assert.throws(() => socket.setTTL(0), { code: 'EINVAL' });
  assert.throws(() => socket.addMembership('no address'), { code: 'EINVAL' });
  assert.throws(() => socket.bind(0, host), { code: 'ERR_SOCKET_ALREADY_BOUND' });
});

test('a socket connects once, until it disconnects', async (t) => {
  const [sender, receiver] = [await bound(t), await bound(t)];
  const { port } = receiver.address();
  assert.throws(() => sender.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
  sender.connect(port, host);
  await once(sender, 'connect');
  assert.strictEqual(sender.remoteAddress().port, port);
  assert.throws(() => sender.connect(port, host), { code: 'ERR_SOCKET_DGRAM_IS_CONNECTED' });
  sender.send(['a', Buffer.from('b')]);
  assert.strictEqual(`${(await once(receiver, 'message'))[0]}`, 'ab');

  sender.disconnect();
  sender.sendto(Buffer.from('abcd'), 1, 2, port, host);
  assert.strictEqual(`${(await once(receiver, 'message'))[0]}`, 'bc');
  assert.throws(() => sender.send(Buffer.from('a'), 0, 2, port, host), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
});
