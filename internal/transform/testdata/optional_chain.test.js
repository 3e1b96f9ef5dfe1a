const assert = require('node:assert');

const none = null;
const list = (...values) => values;
const object = {
  list,
  curried: () => list,
  self() {
    return this;
  },
};

// A chain that stops short leaves its neighbours alone.
assert.deepStrictEqual([1, none?.(...[2]), 3], [1, undefined, 3]);
assert.deepStrictEqual(list(1, object.absent?.(...[2]), 3), [1, undefined, 3]);
assert.deepStrictEqual(list(...[1], none?.a(...[2]).b(...[3])), [1, undefined]);
assert.deepStrictEqual({ value: none?.a()() }, { value: undefined });
assert.deepStrictEqual([1, none?.a()?.()], [1, undefined]);
assert.deepStrictEqual([1, (none?.a)?.(), (object?.self)?.()], [1, undefined, object]);
assert.strictEqual('is ' + none?.[0](...[]), 'is undefined');

// One that goes on sees what surrounds it.
assert.deepStrictEqual(object?.curried()(1), [1]);
assert.strictEqual(object.self?.(...[]), object);

class Parent {
  collect(...values) {
    return [this, ...values];
  }
}
class Child extends Parent {
  #list = list;
  field = this.#list?.(...[1]);

  collect() {
    return super.collect?.(...arguments);
  }
}
const child = new Child();
assert.deepStrictEqual(child.collect(child.field), [child, [1]]);

function* pausing() {
  return list?.(...(yield));
}
const paused = pausing();
paused.next();
assert.deepStrictEqual(paused.next([1]).value, [1]);
