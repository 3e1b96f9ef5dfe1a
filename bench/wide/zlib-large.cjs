// Round trips of 7 MB.
const zlib = require('node:zlib');
const data = Buffer.from(require('./support/log.cjs')(100000));
const packed = zlib.gzipSync(data);
let bytes = 0;
for (let i = 0; i < 5; i++) bytes += zlib.gunzipSync(packed).length;
bytes += zlib.brotliDecompressSync(zlib.brotliCompressSync(data, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } })).length;
console.log(bytes);
