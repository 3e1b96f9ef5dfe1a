const assert = require('node:assert');
const { once } = require('node:events');
const { test } = require('node:test');
const { receiveMessageOnPort, markAsUntransferable } = require('node:worker_threads');

test('messages wait for a listener, and close comes last', async () => {
  const { port1, port2 } = new MessageChannel();
  const seen = [];
  for (const n of [1, 2, 3]) port1.postMessage(n);
  port1.close();
  assert.deepStrictEqual(receiveMessageOnPort(port2), { message: 1 });
  port2.on('message', (n) => seen.push(n));
  await once(port2, 'close');
  assert.deepStrictEqual(seen, [2, 3]);
});

test('ports are served in the order they were made', async () => {
  const channels = [new MessageChannel(), new MessageChannel()];
  const seen = [];
  const heard = channels.map(({ port2 }, index) => once(port2, 'message').then(() => seen.push(index)));
  for (const { port1 } of channels.toReversed()) port1.postMessage(0);
  await Promise.all(heard);
  assert.deepStrictEqual(seen, [0, 1]);
});

test('a port moves with its unread messages', async () => {
  const [outer, inner] = [new MessageChannel(), new MessageChannel()];
  const bytes = new ArrayBuffer(8);
  inner.port1.postMessage('early');
  outer.port1.postMessage({ bytes, port: inner.port2 }, [bytes, inner.port2]);
  assert.strictEqual(bytes.byteLength, 0);
  const event = await new Promise((resolve) => { outer.port2.onmessage = resolve; });
  outer.port2.close();
  assert.ok(event instanceof MessageEvent);
  assert.strictEqual(event.ports[0], event.data.port);
  assert.strictEqual(event.data.bytes.byteLength, 8);
  assert.deepStrictEqual(receiveMessageOnPort(event.data.port), { message: 'early' });
});

test('a refused message moves nothing', () => {
  const { port1, port2 } = new MessageChannel();
  const [kept, marked] = [new ArrayBuffer(1), new ArrayBuffer(1)];
  markAsUntransferable(marked);
  assert.throws(() => port1.postMessage(0, [kept, marked]), { name: 'DataCloneError' });
  assert.throws(() => port1.postMessage(0, [kept, port1]), { name: 'DataCloneError' });
  assert.throws(() => port1.postMessage(() => {}, [kept]), { name: 'DataCloneError' });
  assert.strictEqual(kept.byteLength, 1);
  assert.strictEqual(receiveMessageOnPort(port2), undefined);
});

test('endless messages do not starve timers', async () => {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', () => port1.postMessage(0));
  port1.postMessage(0);
  await new Promise((resolve) => setTimeout(resolve, 1));
  port2.close();
});
