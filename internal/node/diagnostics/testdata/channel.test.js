const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { test } = require('node:test');

test('a subscriber may leave during a publish', () => {
  const channel = diagnostics.channel('leave');
  const seen = [];
  const first = (message, name) => seen.push([message, name, channel.unsubscribe(first)]);
  diagnostics.subscribe('leave', first);
  channel.subscribe((message) => seen.push(message));
  channel.publish(1);
  channel.publish(2);
  assert.deepStrictEqual(seen, [[1, 'leave', true], 1, 2]);
  assert.deepStrictEqual([channel.hasSubscribers, diagnostics.hasSubscribers('other')], [true, false]);
});

test('a traced promise reports each stage inside its bound store', async () => {
  const tracer = diagnostics.tracingChannel('work');
  const store = new AsyncLocalStorage();
  const stages = [];
  tracer.start.bindStore(store, ({ id }) => id);
  tracer.subscribe(Object.fromEntries(['start', 'end', 'error', 'asyncStart', 'asyncEnd'].map((stage) => [stage, () => stages.push(stage)])));

  const context = { id: 7 };
  await assert.rejects(tracer.tracePromise(async () => { throw store.getStore(); }, context), (error) => error === 7);
  assert.deepStrictEqual(stages, ['start', 'end', 'error', 'asyncStart', 'asyncEnd']);
  assert.strictEqual(context.error, 7);
});
