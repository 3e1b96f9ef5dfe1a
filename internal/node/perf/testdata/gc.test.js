const assert = require('assert');
const { PerformanceObserver, constants } = require('perf_hooks');
const { test } = require('node:test');

test('collections become gc entries', async () => {
  let garbage;
  const littering = setInterval(() => { garbage = new ArrayBuffer(32 << 20); }, 1);
  const [entry] = await new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe({ entryTypes: ['gc'] });
  });
  clearInterval(littering);

  assert(garbage);
  assert.equal(entry.entryType, 'gc');
  assert(entry.startTime > 0 && entry.duration >= 0);
  assert(Object.values(constants).includes(entry.detail.kind));
});
