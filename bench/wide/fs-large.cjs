// A file of 64 MB: written, copied by streams, iterated and read whole.
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const dir = require('./support/scratch.cjs');
(async () => {
  await fs.promises.writeFile(`${dir}/a`, Buffer.alloc(64 << 20, 'x'));
  await pipeline(fs.createReadStream(`${dir}/a`), fs.createWriteStream(`${dir}/b`));
  let bytes = 0;
  for await (const chunk of fs.createReadStream(`${dir}/b`)) bytes += chunk.length;
  console.log(bytes + (await fs.promises.readFile(`${dir}/b`)).length + fs.readFileSync(`${dir}/a`, 'utf8').length);
})();
