const assert = require('node:assert');
const { execFileSync } = require('node:child_process');

const inZone = (TZ, source) => execFileSync(process.execPath, ['-p', source], { env: { ...process.env, TZ }, encoding: 'utf8' }).trim();

assert.strictEqual(inZone('UTC', '`${new Date(0)}`'), 'Thu Jan 01 1970 00:00:00 GMT+0000 (Coordinated Universal Time)');
assert.strictEqual(inZone('Europe/Berlin', 'new Date(15e11).toTimeString()'), '04:40:00 GMT+0200 (Central European Summer Time)');
assert.strictEqual(inZone('Etc/GMT-4', 'new Date(15e11).toTimeString()'), '06:40:00 GMT+0400 (GMT+04:00)');
assert.strictEqual(String(new Date(NaN)), 'Invalid Date');
assert.strictEqual(Date.parse('2020-01-02t03:04:05z'), Date.UTC(2020, 0, 2, 3, 4, 5));
assert.match(inZone('UTC', 'Date(0)'), / 2\d{3} [\d:]+ GMT\+0000 \(Coordinated Universal Time\)$/);
