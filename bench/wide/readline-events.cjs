// The lines of a file, as events.
const fs = require('node:fs');
const file = require('./support/scratch.cjs') + '/log';
fs.writeFileSync(file, require('./support/log.cjs')(800000));
let length = 0;
require('node:readline').createInterface({ input: fs.createReadStream(file), crlfDelay: Infinity })
  .on('line', (line) => { length += line.length; })
  .on('close', () => console.log(length));
