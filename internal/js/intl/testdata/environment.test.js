const assert = require('assert');
const { execFileSync } = require('child_process');
const { test } = require('node:test');

const evaluate = (env, source) => execFileSync(process.execPath, ['-p', source], { env: { ...process.env, ...env }, encoding: 'utf8' }).trim();
const noLocale = { LC_ALL: undefined, LC_MESSAGES: undefined, LANG: undefined };

test('the default locale comes from the environment', () => {
  for (const [env, expected] of [
    [{}, 'en-US 1,234.5'],
    [{ LANG: 'C.UTF-8' }, 'en-US 1,234.5'],
    [{ LANG: 'POSIX' }, 'en-US 1,234.5'],
    [{ LANG: 'de_DE.UTF-8' }, 'de-DE 1.234,5'],
    [{ LANG: 'de_DE.UTF-8', LC_ALL: 'pt_BR' }, 'pt-BR 1.234,5'],
  ]) {
    const source = 'new Intl.NumberFormat().resolvedOptions().locale + " " + (1234.5).toLocaleString()';
    assert.strictEqual(evaluate({ ...noLocale, ...env }, source), expected);
  }
});

test('toString names the zone in the default locale', () => {
  const source = 'new Date(1625400000000).toTimeString()';
  assert.strictEqual(evaluate({ LC_ALL: 'de_DE', TZ: 'Europe/Berlin' }, source), '14:00:00 GMT+0200 (Mitteleuropäische Sommerzeit)');
  assert.strictEqual(evaluate({ LC_ALL: 'C', TZ: 'Europe/Dublin' }, source), '13:00:00 GMT+0100 (Irish Standard Time)');
  assert.strictEqual(evaluate({ LC_ALL: 'C', TZ: 'Etc/GMT-3' }, source), '15:00:00 GMT+0300 (GMT+03:00)');
});

test('methods and new formats follow a change of TZ, and old formats keep their zone', () => {
  const date = new Date(1625400000000);
  process.env.TZ = 'UTC';
  const old = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
  assert.strictEqual(date.toLocaleTimeString('en-GB'), '12:00:00');

  process.env.TZ = 'Asia/Tokyo';
  assert.strictEqual(date.toLocaleTimeString('en-GB'), '21:00:00');
  assert.strictEqual(new Intl.DateTimeFormat().resolvedOptions().timeZone, 'Asia/Tokyo');
  assert.strictEqual(old.format(date), '12:00:00');
});
