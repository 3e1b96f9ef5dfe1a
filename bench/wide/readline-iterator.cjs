// The lines of a file, with for await.
const fs = require('node:fs');
const file = require('./support/scratch.cjs') + '/log';
fs.writeFileSync(file, require('./support/log.cjs')(400000));
(async () => {
  let length = 0;
  for await (const line of require('node:readline').createInterface({ input: fs.createReadStream(file) })) length += line.length;
  console.log(length);
})();
