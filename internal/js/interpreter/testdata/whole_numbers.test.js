const assert = require('node:assert');

// A whole number is one key, however it came about.
let text = '1', zero = -0;
const counts = { missing: null };
text++;
counts.missing--;
const keys = new Set([text, counts.missing, -zero]);
assert.deepStrictEqual([2, -1, 0].map((key) => keys.has(key)), [true, true, true]);
