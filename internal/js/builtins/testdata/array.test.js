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

// An array that has shrunk is still dense, and one with holes is not mistaken for it.
{
  const list = [1, 2, 3];
  assert.deepStrictEqual([list.pop(), list.push(4, 5), list.shift(), list], [3, 4, 1, [2, 4, 5]]);
  list.pop();
  list.length = 3;
  assert.deepStrictEqual([list.push(6), Object.keys(list)], [4, ['0', '1', '3']]);
  assert.throws(() => Object.freeze([1]).push(2), TypeError);
  assert.throws(() => Object.seal([1]).pop(), TypeError);
}

// An index whose conversion shrinks the array.
for (const [use, expected] of [
  [(list, index) => list.copyWithin(0, index).length, 2],
  [(list, index) => list.lastIndexOf(1, index), 1],
]) {
  const list = Array.from({ length: 50 }, (_, i) => i);
  const shrinking = {
    valueOf() {
      list.length = 2;
      return 30;
    },
  };
  require('node:assert').strictEqual(use(list, shrinking), expected);
}
