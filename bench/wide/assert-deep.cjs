// Deep comparison of small and large values.
const assert = require('node:assert');
const row = (i) => ({ id: i, name: `row ${i}`, tags: ['a', 'b'], nested: { on: true } });
const table = () => Array.from({ length: 2000 }, (_, i) => row(i));
const a = table(), b = table();
for (let i = 0; i < 40; i++) assert.deepStrictEqual(a, b);
for (let i = 0; i < 80000; i++) assert.deepStrictEqual(a[i % 2000], b[i % 2000]);
console.log('equal');
