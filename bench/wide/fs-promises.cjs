// The life of a small file, with promises.
const fs = require('node:fs/promises');
const dir = require('./support/scratch.cjs');
require('./support/lanes.cjs')(16, 1500, async (i) => {
  const file = `${dir}/${i}`;
  await fs.writeFile(file, `record ${i}\n`);
  await fs.appendFile(file, 'more\n');
  await fs.rename(file, `${file}.done`);
  const text = await fs.readFile(`${file}.done`, 'utf8');
  await fs.unlink(`${file}.done`);
  return text.length;
}).then(console.log);
