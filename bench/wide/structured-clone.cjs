// Copies of small and large values.
const row = (i) => ({ id: i, name: `row ${i}`, tags: ['a', 'b'], nested: { on: true } });
const table = Array.from({ length: 2000 }, (_, i) => row(i));
let sum = 0;
for (let i = 0; i < 40000; i++) sum += structuredClone(table[i % 2000]).id;
for (let i = 0; i < 30; i++) sum += structuredClone(table).length;
console.log(sum);
