// Blocking calls on small files.
const fs = require('node:fs');
const dir = require('./support/scratch.cjs');
for (let i = 0; i < 100; i++) fs.writeFileSync(`${dir}/${i}`, 'x'.repeat(1000 + i));
let sum = 0;
for (let i = 0; i < 25000; i++) {
  const file = `${dir}/${i % 100}`;
  sum += fs.statSync(file).size + fs.readFileSync(file, 'utf8').length + fs.existsSync(`${file}.absent`);
}
console.log(sum);
