const assert = require('node:assert');
const { test } = require('node:test');
const timers = require('node:timers/promises');
const { promisify } = require('node:util');

test('a timeout is an object that takes properties', () => {
  const timeout = setTimeout(assert.fail, 1000).unref();
  timeout.label = 'mine';
  assert.deepStrictEqual([timeout.label, timeout.hasRef(), timeout._destroyed], ['mine', false, false]);
  timeout[Symbol.dispose]();
  assert.strictEqual(timeout._destroyed, true);
});

test('the promise forms give their value', async () => {
  assert.strictEqual(await timers.setTimeout(1, 'a'), 'a');
  assert.strictEqual(await promisify(setImmediate)('b'), 'b');
  let beats = 0;
  for await (const value of timers.setInterval(1, 'c')) {
    assert.strictEqual(value, 'c');
    if (++beats === 3) break;
  }
});

test('a signal cancels a wait', async () => {
  await assert.rejects(timers.setTimeout(60000, null, { signal: AbortSignal.timeout(1) }), { code: 'ABORT_ERR' });
});

test('a callback must be a function', () => {
  assert.throws(() => setTimeout('code', 1), { code: 'ERR_INVALID_ARG_TYPE' });
});
