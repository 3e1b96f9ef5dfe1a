// Each function is compared with a form of it that no shortcut recognises, until it is hot.
const assert = require('node:assert');

const HOT = 100;
const numbers = [0, -0, 1, -1, 0.5, -0.5, 2.5, 2 ** 31, 2 ** 32 + 5, 2 ** 53, -(2 ** 70), 1e300, NaN, Infinity, -Infinity, '3', null, undefined];

for (const name of ['abs', 'ceil', 'floor', 'sqrt', 'trunc', 'max', 'min', 'imul']) {
  const direct = new Function('x', 'y', `return Math.${name}(${Math[name].length === 2 ? 'x, y' : 'x'})`);
  for (const x of numbers) {
    for (const y of numbers) {
      assert.strictEqual(direct(x, y), Reflect.apply(Math[name], Math, [x, y]), `${name}(${x}, ${y})`);
    }
  }
  const original = Math[name];
  Math[name] = () => 'replaced';
  assert.strictEqual(direct(1, 2), 'replaced');
  Math[name] = original;
}

function sliced(first, second) {
  second = 'assigned';
  return [Array.prototype.slice.call(arguments), [].slice.call(arguments, 1), [].slice.call(arguments, 9), [].concat.call(arguments).length];
}

function rests({ a, 0: zero, [Symbol.iterator]: iterator, ...rest }) {
  return rest;
}

const symbol = Symbol('kept');
for (let i = 0; i < HOT; i++) {
  assert.deepStrictEqual(sliced(1, 2, 3), [[1, 'assigned', 3], ['assigned', 3], [], 1]);
  assert.deepStrictEqual(sliced(1), [[1], [], [], 1]);
  assert.deepStrictEqual(rests({ a: 1, b: 2, 0: 3, 1: 4, get c() { return 5; }, [symbol]: 6, [Symbol.iterator]: 7 }), { 1: 4, b: 2, c: 5, [symbol]: 6 });
  assert.deepStrictEqual(rests('xyz'), { 1: 'y', 2: 'z' });
}

assert.deepStrictEqual([1, [2, , [3, [4]]], new Proxy([5], {})].flat(2), [1, 2, 3, [4], 5]);
assert.deepStrictEqual([1, , 2].flatMap((n, i) => (i ? [[n]] : n)), [1, [2]]);
assert.deepStrictEqual(['aéaa'.replace('a', '✓'), 'aéaa'.replaceAll('aa', ''), 'éa'.replace('é', ''), 'ab'.replaceAll('a', '$&$&')], ['✓éaa', 'aé', 'a', 'aab']);
assert.deepStrictEqual(['abé'.at(-1), 'ab'.at(2), 'ab'.at(-3), 'ab'.normalize('NFKD')], ['é', undefined, undefined, 'ab']);
assert.throws(() => 'ab'.normalize('other'), RangeError);
