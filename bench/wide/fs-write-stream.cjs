// Log lines written to a stream.
const fs = require('node:fs');
const { once } = require('node:events');
const file = require('./support/scratch.cjs') + '/log';
(async () => {
  const log = fs.createWriteStream(file);
  for (let i = 0; i < 300000; i++) if (!log.write(`request ${i} took ${i % 97} ms\n`)) await once(log, 'drain');
  log.end(() => console.log(fs.statSync(file).size));
})();
