// Run by a Go test, whose clock module steps the time that Date gives.
import assert from 'node:assert';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { step } from 'clock';

const HOUR = 3_600_000;
const { timeOrigin } = performance;
const distant = setTimeout(assert.fail, HOUR / 2);
const unexpired = AbortSignal.timeout(HOUR / 2);

for (const hours of [1, -2]) {
  const before = [Date.now(), performance.now(), process.uptime() * 1000];
  const waits = [sleep(5), once(AbortSignal.timeout(5), 'abort')];
  step(hours);
  await Promise.all(waits);

  const after = [Date.now(), performance.now(), process.uptime() * 1000];
  assert.deepStrictEqual(after.map((time, i) => Math.round((time - before[i]) / HOUR)), [hours, 0, 0]);
}

assert.strictEqual(unexpired.aborted, false);
assert.strictEqual(performance.timeOrigin, timeOrigin);
clearTimeout(distant);
