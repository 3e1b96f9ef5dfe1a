// A tree of 1,000 files, walked with promises and then blocking.
const fs = require('node:fs');
const root = require('./support/scratch.cjs');
for (let i = 0; i < 50; i++) {
  const dir = `${root}/${i % 5}/${i}`;
  fs.mkdirSync(dir, { recursive: true });
  for (let j = 0; j < 20; j++) fs.writeFileSync(`${dir}/file-${j}.txt`, 'x'.repeat(j));
}
async function size(dir) {
  const entries = await fs.promises.readdir(dir, { withFileTypes: true });
  const sizes = await Promise.all(entries.map(async (entry) => {
    const path = `${dir}/${entry.name}`;
    return entry.isDirectory() ? size(path) : (await fs.promises.stat(path)).size;
  }));
  return sizes.reduce((a, b) => a + b, 0);
}
(async () => {
  let sum = 0;
  for (let i = 0; i < 15; i++) sum += await size(root) + fs.readdirSync(root, { recursive: true }).length;
  console.log(sum);
})();
