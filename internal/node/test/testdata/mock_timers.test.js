const assert = require('assert');
const { test } = require('node:test');
const promises = require('timers/promises');

const realSetTimeout = setTimeout;

test('timers fire in order of their time', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'setInterval', 'Date'], now: 1000 });
  const fired = [];
  setTimeout(() => fired.push('timeout'), 25);
  const interval = setInterval(() => fired.push('interval'), 10);
  clearTimeout(setTimeout(() => fired.push('cleared'), 5));
  t.mock.timers.tick(30);
  assert.deepStrictEqual(fired, ['interval', 'interval', 'timeout', 'interval']);
  assert.strictEqual(Date.now(), 1030);
  assert.strictEqual(new Date().getTime(), 1030);
  clearInterval(interval);
});

test('runAll settles a sleep', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const sleep = promises.setTimeout(1e7, 'woke');
  t.mock.timers.runAll();
  assert.strictEqual(await sleep, 'woke');
});

test('the real timers return', () => assert.strictEqual(setTimeout, realSetTimeout));
