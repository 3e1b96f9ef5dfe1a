const assert = require('node:assert');
const { createHistogram, monitorEventLoopDelay, PerformanceObserver } = require('node:perf_hooks');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

function spin(milliseconds) {
  for (const end = performance.now() + milliseconds; performance.now() < end;);
}

test('measures span marks and reach observers', async () => {
  const observed = new Promise((resolve) => {
    new PerformanceObserver((list, observer) => resolve(observer.disconnect() ?? list.getEntries())).observe({ type: 'measure' });
  });
  performance.mark('end', { startTime: 30 });
  performance.mark('start', { startTime: 10 });
  performance.measure('span', { start: 'start', end: 'end', detail: { a: 1 } });
  assert.deepStrictEqual((await observed).map((entry) => entry.toJSON()),
    [{ name: 'span', entryType: 'measure', startTime: 10, duration: 20, detail: { a: 1 } }]);
  assert.deepStrictEqual(performance.getEntriesByType('mark').map(({ name }) => name), ['start', 'end']);
  performance.clearMarks();
  assert.throws(() => performance.measure('gone', 'start'), { name: 'SyntaxError' });
});

test('a histogram gives percentiles', () => {
  const histogram = createHistogram();
  for (let value = 1; value <= 100; value++) histogram.record(value);
  const { min, max, mean, countBigInt } = histogram;
  assert.deepStrictEqual([min, max, mean, countBigInt, histogram.percentile(90)], [1, 100, 50.5, 100n, 90]);
});

test('blocking the loop shows as delay and as activity', async () => {
  const monitor = monitorEventLoopDelay({ resolution: 1 });
  monitor.enable();
  while (monitor.count === 0) await sleep(1);
  const before = performance.eventLoopUtilization();
  spin(30);
  for (const { count } = monitor; monitor.count === count;) await sleep(1);
  assert.deepStrictEqual([monitor.disable(), monitor.disable()], [true, false]);
  assert.ok(monitor.max >= 29e6);
  assert.ok(performance.eventLoopUtilization(before).active >= 29);
});
