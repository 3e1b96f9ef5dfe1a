// Whatever data a runtime has, it must not pass English off as Finnish.
const assert = require('assert');

const options = { month: 'long', timeZone: 'UTC' };
const format = new Intl.DateTimeFormat('fi', options);

if (Intl.DateTimeFormat.supportedLocalesOf('fi').length === 0) {
  assert.deepStrictEqual([format.resolvedOptions().locale, format.format(0)], ['en-US', 'January']);
  assert.throws(() => new Date(0).toLocaleString('fi', options), RangeError);
} else {
  assert.strictEqual(format.format(0), 'tammikuu');
}
assert.throws(() => new Intl.NumberFormat('not a locale'), RangeError);
assert.throws(() => new Intl.DateTimeFormat('en', { timeZone: 'Nowhere' }), RangeError);
