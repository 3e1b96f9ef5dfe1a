// One operation at a time: a file handle, then callbacks.
const fs = require('node:fs');
const file = require('./support/scratch.cjs') + '/data';
(async () => {
  const handle = await fs.promises.open(file, 'w+'), block = Buffer.alloc(512, 'x');
  let bytes = 0;
  for (let i = 0; i < 2000; i++) bytes += (await handle.write(block)).bytesWritten;
  for (let i = 0; i < 2000; i++) bytes += (await handle.read(block, 0, 512, i * 512)).bytesRead;
  await handle.close();
  (function stat(left) {
    if (left === 0) return console.log(bytes);
    fs.stat(file, (error, stats) => { bytes += stats.size; stat(left - 1); });
  })(3000);
})();
