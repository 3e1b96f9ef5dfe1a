const assert = require('assert');

const nothing = null;
const holder = { inner: {} };
class Shape {}

for (const [fail, message] of [
  [() => { nothing.key = 1; }, "Cannot set properties of null (setting 'key')"],
  [() => { holder.absent[0] = 1; }, "Cannot set properties of undefined (setting '0')"],
  [() => holder.inner.method(), 'holder.inner.method is not a function'],
  [() => nothing(), 'nothing is not a function'],
  [() => new holder.Absent(), 'holder.Absent is not a constructor'],
  [() => Shape(), "Class constructor Shape cannot be invoked without 'new'"],
  [() => 'key' in nothing, "Cannot use 'in' operator to search for 'key' in null"],
  [() => { const early = late; const late = early; }, "Cannot access 'late' before initialization"],
  [() => `${Object.create(null)}`, 'Cannot convert object to primitive value'],
  [() => [].reduce(Math.max), 'Reduce of empty array with no initial value'],
  [() => [...nothing], /is not iterable/],
  [() => new RegExp('('), /^Invalid regular expression: \/\(\/: /],
]) {
  assert.throws(fail, { message });
}

// A script's own messages are left alone.
assert.strictEqual(new TypeError('No initial value').message, 'No initial value');
