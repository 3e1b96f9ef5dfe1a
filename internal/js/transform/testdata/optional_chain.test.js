const assert = require('node:assert');
const { mustCall } = require('../../../../testdata/must_call.js');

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

// A chain that pauses, and one that is deleted.
function* skipping() {
  return [1, none?.(...(yield)), (yield)?.a(...[2]).b, object.self?.(...(yield)), 3];
}
const steps = skipping();
steps.next();
steps.next(null);
assert.deepStrictEqual(steps.next([]).value, [1, undefined, undefined, object, 3]);
assert.deepStrictEqual([1, delete none?.(...[]).a, delete list?.(...[]).length, 3], [1, true, false, 3]);
assert.deepStrictEqual(((value = none?.(...[])) => [1, value])(), [1, undefined]);
assert.throws(() => object?.absent.list?.(...[]), TypeError);

(async () => [1, (await none)?.(...[2]), list?.(...(await [3]))])().then(mustCall((values) => {
  assert.deepStrictEqual(values, [1, undefined, [3]]);
}));
