const assert = require('assert');

const bytes = new Uint8Array([1, 2, 3, 4]);
const value = {
  list: [1, , 'text', 2n], date: new Date(5), pattern: /a/gi, boxed: Object('s'),
  map: new Map([[{}, new Set([1])]]), bytes, view: new DataView(bytes.buffer, 1, 2),
};
value.self = value;

const copy = structuredClone(value);
assert.deepStrictEqual(copy, value);
assert.strictEqual(copy.self, copy);
assert.strictEqual(copy.view.buffer, copy.bytes.buffer);
assert.notStrictEqual(copy.bytes.buffer, bytes.buffer);
assert.deepStrictEqual(structuredClone(new (class { own = 1; })()), { own: 1 });

const error = Object.assign(new RangeError('far', { cause: 'why' }), { extra: 1 });
const copiedError = structuredClone(error);
assert.ok(copiedError instanceof RangeError);
assert.deepStrictEqual([copiedError.stack, copiedError.cause, copiedError.extra], [error.stack, 'why', undefined]);

for (const refused of [() => {}, Symbol(), new WeakMap(), Promise.resolve(), new Proxy({}, {})]) {
  assert.throws(() => structuredClone([bytes, refused], { transfer: [bytes.buffer] }), { name: 'DataCloneError' });
}
assert.deepStrictEqual([...structuredClone(bytes, { transfer: [bytes.buffer] })], [1, 2, 3, 4]);
assert.ok(bytes.buffer.detached);

// An array keeps its holes, its named properties and its cycles, in a message and on the wire.
{
  const v8 = require('v8');
  const named = Object.assign([1, undefined], { label: 'a' });
  named.push(named);
  const far = Object.assign([], { 100000: 1 });
  for (const array of [[], new Array(3), [1, , 3], named, far]) {
    assert.deepStrictEqual(structuredClone(array), array);
    assert.deepStrictEqual(v8.deserialize(v8.serialize(array)), array);
  }
  const copy = structuredClone(named);
  assert.strictEqual(copy[2], copy);
}
