const assert = require('assert');
const { test } = require('node:test');

test('strings and BigInts keep all their digits', () => {
  const { format } = new Intl.NumberFormat('en', { maximumFractionDigits: 20 });
  assert.strictEqual(format(' 987654321987654321.000000000000000001 '), '987,654,321,987,654,321.000000000000000001');
  assert.strictEqual(format('0xffffffffffffffff'), '18,446,744,073,709,551,615');
  assert.strictEqual(format('1e999999999'), '∞');
});

test('arrays pass the locale on to their items', () => {
  assert.strictEqual([1234.5, null, 2n].toLocaleString('de'), '1.234,5,,2');
  assert.strictEqual(new Float64Array([1234.5]).toLocaleString('de'), '1.234,5');
});

test('options are read again on each call', () => {
  const options = { maximumFractionDigits: 0 };
  assert.strictEqual((1.25).toLocaleString('en', options), '1');
  options.maximumFractionDigits = 1;
  assert.strictEqual((1.25).toLocaleString('en', options), '1.3');
});

test('a time zone is a name in any case, or an offset', () => {
  const resolved = (timeZone) => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  assert.deepStrictEqual(['us/pacific', 'Etc/GMT', '+0530', '-00'].map(resolved), ['America/Los_Angeles', 'UTC', '+05:30', '+00:00']);
});

test('a duration carries its sign once, and its small units as a fraction', () => {
  const format = new Intl.DurationFormat('en', { style: 'digital', fractionalDigits: 2 });
  assert.strictEqual(format.format({ minutes: -5, milliseconds: -1259 }), '-0:05:01.25');
  assert.strictEqual(format.resolvedOptions().minutes, '2-digit');
});

test('bad arguments throw', () => {
  for (const [kind, call] of [
    [RangeError, () => new Intl.DateTimeFormat('en', { timeZone: 'Nowhere' })],
    [RangeError, () => new Intl.DateTimeFormat('en').format(NaN)],
    [TypeError, () => new Intl.DateTimeFormat('en', { dateStyle: 'long', hour: 'numeric' })],
    [TypeError, () => new Date().toLocaleDateString('en', { timeStyle: 'long' })],
    [TypeError, () => new Intl.NumberFormat('en', { style: 'currency' })],
    [RangeError, () => new Intl.NumberFormat('en', { style: 'unit', unit: 'furlong' })],
    [RangeError, () => new Intl.NumberFormat('en', { minimumFractionDigits: 3, maximumFractionDigits: 1 })],
    [RangeError, () => new Intl.NumberFormat('en').formatRange(1, NaN)],
    [RangeError, () => new Intl.RelativeTimeFormat('en').format(1, 'fortnight')],
    [TypeError, () => new Intl.ListFormat('en').format([1])],
    [RangeError, () => new Intl.DisplayNames('en', { type: 'region' }).of('USA')],
    [RangeError, () => new Intl.DurationFormat('en').format({ hours: 1, minutes: -1 })],
    [TypeError, () => Intl.PluralRules.prototype.select.call({}, 1)],
  ]) {
    assert.throws(call, kind, String(call));
  }
});

test('what has no data throws and is named', { skip: !process.versions.gonode }, () => {
  assert.throws(() => new Date().toLocaleString('he-u-ca-hebrew'), /no data for the hebrew calendar/);
  assert.throws(() => new Intl.Collator('es', { collation: 'trad' }), /no data for collation trad/);
});
