// Each of these kills a process that runs bare goja.
const assert = require('assert');

assert.throws(() => JSON.parse('['.repeat(2e6)));
let deep = [];
for (let i = 0; i < 1e5; i++) deep = [deep];
assert.throws(() => JSON.stringify(deep), RangeError);
assert.throws(() => deep.flat(Infinity), RangeError);
assert.throws(() => String(deep), RangeError);
assert.throws(() => structuredClone(deep), RangeError);

const cyclic = [];
cyclic.push(cyclic);
assert.throws(() => cyclic.flat(Infinity), RangeError);
assert.deepStrictEqual([1, [2, [3]]].flat(Infinity), [1, 2, 3]);

for (const key of ['name', 'message']) {
  const error = new Error();
  error[key] = error;
  assert.throws(() => `${error}`, RangeError);
}

assert.throws(() => new RegExp(`${'('.repeat(1e6)}${')'.repeat(1e6)}`), SyntaxError);
assert.throws(() => new Function('['.repeat(1e6)), RangeError);
assert.throws(() => (0, eval)('['.repeat(1e6)));
assert.throws(() => 'ab'.repeat(2 ** 40), RangeError);
assert.throws(() => 'a'.padEnd(2 ** 40), RangeError);
assert.throws(() => new Array(2 ** 32 - 1).join('ab'), RangeError);
assert.throws(() => new ArrayBuffer(2 ** 50), RangeError);
assert.throws(() => new ArrayBuffer(1).transfer(2 ** 50), RangeError);
assert.throws(() => new Float64Array({ length: 2 ** 47 }), RangeError);
assert.throws(() => Math.max.apply(null, { length: 2 ** 31 }), RangeError);

let doubled = 'ab';
assert.throws(() => { for (;;) doubled += doubled; }, RangeError);
assert.throws(() => 2n ** BigInt(2 ** 40), RangeError);
assert.throws(() => new ArrayBuffer({ valueOf: () => 2 ** 50 }), RangeError);

// Node runs out of memory on these.
if (process.versions.gonode) {
  assert.throws(() => 'a'.repeat(1e5).replaceAll('a', 'b'.repeat(1e5)), RangeError);
  assert.throws(() => new Array(2 ** 32 - 1).fill(0), RangeError);
  assert.throws(() => [...new Array(2 ** 32 - 1)], RangeError);
  assert.throws(() => Array.from({ length: 2 ** 32 - 1 }), RangeError);
}
