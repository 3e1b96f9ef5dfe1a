const assert = require('assert');

const queue = Array.from({ length: 10000 }, (_, i) => i);
for (let i = 0; i < 30000; i++) {
  assert.strictEqual(queue.shift(), i);
  if (i < 20000) queue.push(i + 10000);
}
assert.deepStrictEqual(queue, []);
assert.strictEqual(queue.shift(), undefined);

const holey = [1, , 3];
assert.strictEqual(holey.shift(), 1);
assert.deepStrictEqual(Object.keys(holey), ['1']);
assert.throws(() => Object.freeze([1]).shift(), TypeError);

const arrayLike = { 0: 'a', 1: 'b', length: 2 };
assert.strictEqual(Array.prototype.shift.call(arrayLike), 'a');
assert.deepStrictEqual(arrayLike, { 0: 'b', length: 1 });
