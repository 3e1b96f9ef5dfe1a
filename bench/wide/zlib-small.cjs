// Round trips of 2 kB, blocking and on the pool.
const zlib = require('node:zlib');
const { promisify } = require('node:util');
const gzip = promisify(zlib.gzip), gunzip = promisify(zlib.gunzip);
const data = Buffer.from(require('./support/log.cjs')(1000)).subarray(0, 2048);
let bytes = 0;
for (let i = 0; i < 2000; i++) bytes += zlib.inflateSync(zlib.deflateSync(data)).length;
require('./support/lanes.cjs')(8, 1500, async () => (await gunzip(await gzip(data))).length).then((more) => console.log(bytes + more));
