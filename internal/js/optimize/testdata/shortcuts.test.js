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

// A chain of additions converts each operand in its turn.
const order = [];
const noted = (value) => (order.push('evaluated'), value);
const convertible = { valueOf: () => (order.push('converted'), 1) };
const add = (a, b) => a + b;
const outcome = (join) => {
  order.length = 0;
  try {
    return [join(), ...order];
  } catch (error) {
    return [error.name, ...order];
  }
};
const operands = ['', 'é', 'long'.repeat(80), 7, -0, 2.5, 3n, null, convertible, symbol];
for (const a of operands) {
  for (const b of operands) {
    assert.deepStrictEqual(outcome(() => noted(a) + '-' + noted(b) + noted(a) + 1), outcome(() => add(add(add(add(noted(a), '-'), noted(b)), noted(a)), 1)));
    assert.deepStrictEqual(outcome(() => '-' + noted(a) + noted(b)), outcome(() => add(add('-', noted(a)), noted(b))));
  }
}

// A hot call finds a method however it has been replaced.
const replacements = [
  (Base) => { Base.prototype.name = () => 'new'; },
  (Base) => { Base.prototype[['name']] = () => 'new'; },
  (Base) => Object.assign(Base.prototype, { name: () => 'new' }),
  (Base) => Reflect.set(Base.prototype, 'name', () => 'new'),
  (Base) => Object.defineProperty(Base.prototype, 'name', { value: () => 'new' }),
  (Base) => Object.defineProperty(Base.prototype, 'name', { get: () => () => 'new' }),
  (Base, Derived) => { Derived.prototype.name = () => 'new'; },
  (Base, Derived) => Object.setPrototypeOf(Derived.prototype, { name: () => 'new' }),
];
const callName = (object) => object.name();
for (let i = 0; i < HOT; i++) {
  for (const replace of replacements) {
    const Base = i % 2 ? class { name() { return 'old'; } } : function () {};
    if (i % 2 === 0) Base.prototype = { name: () => 'old' };
    class Derived extends Base {}
    const instance = new Derived();
    assert.deepStrictEqual([callName(instance), callName(instance)], ['old', 'old']);
    replace(Base, Derived);
    assert.strictEqual(callName(instance), 'new', String(replace));
  }
}

// isFrozen and isSealed say what they do of a proxy.
const makers = [() => ({}), () => ({ a: 1 }), () => ({ get a() { return 1; } }), () => ({ 1e6: 1 }), () => [1, , 2], () => ({ [symbol]: 1 }), () => () => {}, () => /a/];
for (const make of makers) {
  for (const restrict of [Object, Object.preventExtensions, Object.seal, Object.freeze]) {
    const object = restrict(make());
    const answers = (tested) => [Object.isFrozen(tested), Object.isSealed(tested)];
    assert.deepStrictEqual(answers(object), answers(new Proxy(object, {})), `${restrict.name} ${make}`);
  }
}
assert.deepStrictEqual([0x41, 0xe9, 0xd800, 0x1f600].map((code) => String.fromCodePoint(code)), ['A', 'é', '\ud800', '😀']);
assert.throws(() => String.fromCodePoint(-1), RangeError);
