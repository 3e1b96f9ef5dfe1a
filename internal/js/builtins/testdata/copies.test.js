const assert = require('node:assert');

// A copy of an array has its species, its holes, and what a callback did to it.
class List extends Array {}
for (const copy of [(list) => list.slice(), (list) => list.concat(), (list) => list.map(Number), (list) => list.filter(Boolean)]) {
  assert.deepStrictEqual(copy(List.of(1, 2)), List.of(1, 2));
  assert.deepStrictEqual(copy(Object.assign([1, 2], { constructor: List })), List.of(1, 2));
}
assert.deepStrictEqual([[1, 2, 3].slice(-2), [1, 2, 3].slice(2, 1), [1, , 3].slice('1')], [[2, 3], [], [, 3]]);
assert.deepStrictEqual([1].concat(2, [3, [4]], { length: 1, 0: 5, [Symbol.isConcatSpreadable]: true }), [1, 2, 3, [4], 5]);
assert.deepStrictEqual([1, 2, 3].map((value, index, list) => list.pop() * value), [3, 4, ,]);

// A copy of an object is in key order, and runs getters and setters.
const mixed = { b: 1, 2: 2, 1: 3 };
assert.deepStrictEqual(Object.entries(mixed), [['1', 3], ['2', 2], ['b', 1]]);
assert.deepStrictEqual(Object.keys(Object.assign({ z: 0 }, null, mixed, 'x')), ['0', '1', '2', 'z', 'b']);
assert.deepStrictEqual(Object.values({ get a() { return 1; }, b: 2 }), [1, 2]);
assert.strictEqual(Object.assign({ set a(value) { this.b = value; } }, { a: 1 }).b, 1);
assert.strictEqual(Object.getPrototypeOf(Object.assign({}, JSON.parse('{"__proto__": null}'))), null);
assert.throws(() => Object.assign(Object.preventExtensions({}), { a: 1 }), TypeError);

assert.deepStrictEqual(['abc'.slice(-2, -1), 'abc'.charAt(3), 'abc'.charCodeAt(-1), 'abca'.indexOf('a', 1)], ['b', '', NaN, 3]);
