const assert = require('node:assert');
const { inspect } = require('node:util');

// A trap may keep its arguments, and add to them.
const kept = [];
const handler = {
  apply(_target, _receiver, args) {
    assert.strictEqual(this, handler);
    kept.push(args);
    args.push('more');
  },
  construct(_target, args) {
    kept.push(args);
    return {};
  },
};
for (const Spy of [new Proxy(function () {}, handler), Proxy.revocable(class {}, handler).proxy]) {
  Spy(1, 2);
  Spy.call(null, 3);
  new Spy(4, 5);
  new Spy(6, 7);
  assert.deepStrictEqual(kept.splice(0), [[1, 2, 'more'], [3, 'more'], [4, 5], [6, 7]]);
}

// Traps are looked up at each use.
const late = {};
const double = new Proxy((n) => n * 2, late);
assert.strictEqual(double(2), 4);
late.get = (_target, key) => key;
assert.strictEqual(double.anything, 'anything');
late.apply = 1;
assert.throws(() => double(2), TypeError);

class Shape {}
const Wrapped = new Proxy(Shape, {});
class Circle extends Wrapped {}
assert(new Shape() instanceof Wrapped);
assert(new Circle() instanceof Wrapped.bind());
assert(!({} instanceof Wrapped) && !(1 instanceof Wrapped));
assert.throws(() => ({}) instanceof new Proxy(() => {}, {}), /non-object prototype 'undefined'/);

assert.match(inspect(new Proxy(() => {}, { mine: 1 }), { showProxy: true }), /\{ mine: 1 \}/);
