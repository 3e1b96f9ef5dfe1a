const assert = require('assert');

if (process.env.TZ === undefined) {
  for (const TZ of ['America/New_York', 'Europe/Berlin']) {
    require('child_process').execFileSync(process.execPath, [__filename], { env: { ...process.env, TZ } });
  }
} else if (process.env.TZ === 'America/New_York') {
  // 02:30 is skipped.
  assert.strictEqual(new Date(2024, 2, 10, 2, 30).toISOString(), '2024-03-10T07:30:00.000Z');
  assert.strictEqual(new Date('2024-03-10T02:30:00').getHours(), 3);
  assert.strictEqual(new Date(new Date(2024, 2, 10).setHours(2, 30)).getHours(), 3);
  assert.strictEqual(new Date('2024-03-10').toISOString(), '2024-03-10T00:00:00.000Z');
} else if (process.env.TZ === 'Europe/Berlin') {
  // 02:30 happens twice.
  assert.strictEqual(new Date(2024, 9, 27, 2, 30).toISOString(), '2024-10-27T00:30:00.000Z');
}
