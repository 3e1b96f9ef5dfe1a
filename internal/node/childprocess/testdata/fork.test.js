// Messages and sockets over a fork's channel.
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { mustCall } = require('../../../../testdata/must_call.js');

async function echoed(child, message) {
  child.send(message);
  return (await once(child, 'message'))[0];
}

async function parent() {
  const child = fork(__filename);
  const large = { text: 'é\n'.repeat(200_000) };
  assert.deepStrictEqual(await echoed(child, large), large);
  assert.strictEqual(await echoed(child, new Date(0)), '1970-01-01T00:00:00.000Z');

  // The server cannot close until the child has closed the connection.
  const server = net.createServer((socket) => child.send('served by the child', socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  assert.strictEqual(await text(net.connect(server.address().port, '127.0.0.1')), 'served by the child');
  await once(server.close(), 'close');

  child.disconnect();
  assert.deepStrictEqual(await once(child, 'exit'), [0, null]);
  const [failure] = await new Promise((resolve) => { child.send('late', (...args) => resolve(args)); });
  assert.strictEqual(failure.code, 'ERR_IPC_CHANNEL_CLOSED');

  const advanced = fork(__filename, { serialization: 'advanced' });
  const rich = {
    map: new Map([[-(2n ** 70n), new Set([0.5, -0, '😀'])]]), date: new Date(5), pattern: /a/gi, box: Object(1),
    buffer: Buffer.from('bytes'), floats: new Float64Array([1, 2, 3]).subarray(1), error: new RangeError('r'),
    sparse: Object.assign([], { 2: undefined, extra: null }),
  };
  rich.self = rich;
  assert.deepStrictEqual(await echoed(advanced, rich), rich);
  advanced.disconnect();
}

if (process.send) {
  assert.strictEqual(process.env.NODE_CHANNEL_FD, undefined);
  process.on('message', (message, socket) => (socket ? socket.end(message) : process.send(message)));
} else {
  parent().then(mustCall());
}
