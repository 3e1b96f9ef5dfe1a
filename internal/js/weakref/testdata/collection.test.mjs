import assert from 'node:assert';

assert.throws(() => new WeakRef(1), TypeError);
assert.throws(() => new WeakRef(Symbol.for('registered')), TypeError);

const finalized = [];
const registry = new FinalizationRegistry((held) => finalized.push(held));
const kept = {};

const dropped = (() => {
  const target = {};
  registry.register(target, 'dropped');
  registry.register(target, 'cancelled', kept);
  registry.register(kept, 'kept');
  return new WeakRef(target);
})();
assert.deepStrictEqual(dropped.deref(), {});
assert.deepStrictEqual([registry.unregister(kept), registry.unregister(kept)], [true, false]);

// Garbage makes the collector run.
while (finalized.length === 0) {
  new ArrayBuffer(8 << 20);
  await new Promise(setImmediate);
}
assert.deepStrictEqual(finalized, ['dropped']);
assert.strictEqual(dropped.deref(), undefined);
assert.strictEqual(new WeakRef(kept).deref(), kept);
registry.unregister({});
