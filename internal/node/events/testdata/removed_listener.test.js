// A listener that has been removed is not kept alive by those that remain.
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const { EventEmitter } = require('node:events');
const { setImmediate } = require('node:timers/promises');

const { mustCall } = require('../../../../testdata/must_call');

const count = 100;

function listenOnce(emitter) {
  const listener = () => {};
  emitter.once('news', listener).on('news', () => {}).emit('news');
  return new WeakRef(listener);
}

async function check() {
  const emitters = Array.from({ length: count }, () => new EventEmitter());
  const removed = emitters.map(listenOnce);
  await setImmediate();
  globalThis.gc();

  // The last may still be on a stack.
  assert.ok(removed.filter((listener) => listener.deref()).length < count / 2);
  assert.ok(emitters.every((emitter) => emitter.listenerCount('news') === 1));
}

if (globalThis.gc) check().then(mustCall());
else execFileSync(process.execPath, ['--expose-gc', __filename]);
