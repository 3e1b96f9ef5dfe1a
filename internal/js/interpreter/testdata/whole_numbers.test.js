const assert = require('node:assert');

// A whole number is one key, however it came about.
let text = '1', zero = -0;
const counts = { missing: null };
text++;
counts.missing--;
const keys = new Set([text, counts.missing, -zero]);
assert.deepStrictEqual([2, -1, 0].map((key) => keys.has(key)), [true, true, true]);

// So is the last of them, which the next one rounds to.
const last = 2 ** 53, next = '9007199254740993', one = Number('1');
const rounded = [
  last + one, last - -one, (one + 2) * 3002399751580331, 9007199254740991 + 2,
  +next, Number(next), Number(BigInt(next)), parseInt(next), Number.parseInt(next), parseFloat(next), JSON.parse(next),
];
for (const number of rounded) assert.strictEqual(last, number);
assert.strictEqual(new Set([last, ...rounded]).size, 1);
assert.strictEqual(-last, -last - one);
