/* global gc */
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const util = require('node:util');

const keys = () => [{}, [], () => {}, Object.freeze({}), new Map(), new Error(), new Proxy({}, {}), Buffer.alloc(1), Symbol('key'), /a/, Promise.resolve()];

test('a weak collection takes every kind of key, and each has its own entries', () => {
  for (const key of keys()) {
    const maps = Array.from({ length: 20 }, (_, i) => new WeakMap([[key, i]]));
    const set = new WeakSet();
    assert.ok(!set.has(key) && !set.delete(key) && set.add(key) === set && set.has(key));
    assert.ok(maps[0].delete(key) && !maps[0].has(key) && maps[0].get(key) === undefined);
    assert.strictEqual(maps[5].set(key, undefined), maps[5]);
    assert.ok(maps[5].has(key) && maps[5].delete(key) && !maps[5].has(key));
    assert.deepStrictEqual(maps.slice(6).map((map) => map.get(key)), Array.from({ length: 14 }, (_, i) => i + 6));
  }
});

test('a weak collection refuses what it must', () => {
  assert.throws(() => new WeakMap().set(1, 1), TypeError);
  assert.throws(() => new WeakSet([Symbol.for('registered')]), TypeError);
  assert.throws(() => WeakMap.prototype.has.call(new WeakSet(), {}), TypeError);
  assert.strictEqual(new WeakMap().get('text'), undefined);
  assert.ok(util.types.isWeakMap(new (class extends WeakMap {})()) && util.types.isWeakSet(new WeakSet()));
});

async function countSurvivors() {
  const kept = new WeakMap();
  const keptKeys = [];
  const references = [];
  (() => {
    for (let i = 0; i < 100; i++) {
      const key = {};
      kept.set(key, { key });
      keptKeys.push({});
      references.push(new WeakRef(key), new WeakRef(new WeakMap().set(keptKeys[i], {}).get(keptKeys[i])));
    }
    kept.set(keptKeys, { survives: true });
  })();

  const survivors = () => references.filter((reference) => reference.deref()).length;
  for (let i = 0; i < 200 && survivors() > 9; i++) {
    await new Promise((resolve) => setTimeout(resolve, i));
    gc();
  }
  console.log(survivors() <= 9, kept.get(keptKeys).survives);
}

test('a value goes with its key or its map, whichever is first', () => {
  const { stdout, stderr } = spawnSync(process.execPath, ['--expose-gc', '-e', `(${countSurvivors})()`], { encoding: 'utf8' });
  assert.strictEqual(stdout + stderr, 'true true\n');
});

test('iterators give the same by a loop and by hand, while their collection changes', () => {
  const makers = [() => [1, 2, 3], () => new Uint8Array([1, 2, 3]), () => new Map([[1, 'a'], [2, 'b']]), () => new Set([1, 2, 3])];
  const change = (collection) => [collection.delete?.(2), collection.pop?.(), collection.add?.(9)];
  const results = makers.flatMap((make) => ['keys', 'values', 'entries'].map((method) => {
    const [looped, byHand] = [[], []];
    let collection = make();
    for (const item of collection[method]()) if (looped.push(item) === 1) change(collection);
    collection = make();
    for (let iterator = collection[method](), step = iterator.next(); !step.done; step = iterator.next()) {
      if (byHand.push(step.value) === 1) change(collection);
    }
    assert.deepStrictEqual(byHand, looped);
    return looped.join(';');
  }));
  assert.deepStrictEqual(results, ['0;1', '1;2', '0,1;1,2', '0;1;2', '1;2;3', '0,1;1,2;2,3', '1', 'a', '1,a', '1;3;9', '1;3;9', '1,1;3,3;9,9']);
});

test('a constructor calls the adder that a subclass has, and closes the iterator if that throws', () => {
  const heard = [];
  class Strict extends Map {
    set(key, value) {
      heard.push(key);
      if (value === undefined) throw new RangeError();
    }
  }
  function* items() {
    try {
      yield* [['a', 1], ['b'], ['c', 3]];
    } finally {
      heard.push('closed');
    }
  }
  assert.throws(() => new Strict(items()), RangeError);
  assert.deepStrictEqual(heard, ['a', 'b', 'closed']);
  assert.throws(() => new Map([1]), { message: 'Iterator value 1 is not an entry object' });
});
