// A tree of 400 ES modules, each of which imports three others.
const fs = require('node:fs');
const dir = require('./support/scratch.cjs');
for (let i = 0; i < 400; i++) {
  const children = [1, 2, 3].map((n) => i * 3 + n).filter((child) => child < 400);
  let source = children.map((child) => `import { size as size${child} } from './${child}.mjs';\n`).join('');
  for (let n = 0; n < 20; n++) {
    source += `export function pick${n}(rows, { limit = ${n} } = {}) {\n  return rows.filter((row) => row.id > limit).map((row) => ({ ...row, rank: ${i} }));\n}\n`;
  }
  fs.writeFileSync(`${dir}/${i}.mjs`, `${source}export const size = 1${children.map((child) => ` + size${child}`).join('')};\n`);
}
import(`${dir}/0.mjs`).then(({ size }) => console.log(size));
