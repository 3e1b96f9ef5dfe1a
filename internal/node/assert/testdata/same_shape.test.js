// Objects of one shape compare as they do through proxies, which have none.
const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');

const symbol = Symbol('key');
const hidden = (value) => Object.defineProperty({ a: 1 }, 'b', { value });
const makers = [
  (value) => ({ a: 1, b: value }),
  (value) => ({ a: 1, b: 1, [symbol]: value }),
  (value) => ({ a: 1, b: 1, 0: value }),
  (value) => ({ a: 1, get b() { return value; } }),
  (value) => Object.assign([1], { b: value }),
  (value) => [1, value],
  (value) => [1, , value],
  hidden,
];
const holds = (compare, a, b) => {
  try {
    compare(a, b);
    return true;
  } catch {
    return false;
  }
};

for (const compare of [assert.deepEqual, assert.deepStrictEqual, assert.partialDeepStrictEqual]) {
  for (const first of makers) {
    for (const second of makers) {
      for (const value of [1, 2, '1']) {
        const [a, b] = [first(1), second(value)];
        assert.strictEqual(holds(compare, a, b), holds(compare, new Proxy(a, {}), new Proxy(b, {})), `${compare.name} ${first} ${second} ${value}`);
      }
    }
  }
}

// A getter that is met on the way may add to the objects around it.
const growing = () => {
  const outer = { inner: { get a() { return Object.assign(outer, { c: 1, d: 1, e: 1, f: 1 }).c; } }, b: 2 };
  return outer;
};
assert.ok(isDeepStrictEqual(growing(), growing()));
