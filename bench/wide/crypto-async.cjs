// Work that crypto sends to the pool.
const crypto = require('node:crypto');
const { promisify } = require('node:util');
const lanes = require('./support/lanes.cjs');
const pbkdf2 = promisify(crypto.pbkdf2), randomBytes = promisify(crypto.randomBytes), data = Buffer.alloc(256, 'x');
(async () => {
  console.log(await lanes(8, 40, async (i) => (await pbkdf2(`password ${i}`, 'salt', 10000, 32, 'sha256'))[0]));
  console.log(await lanes(8, 10000, async () => (await randomBytes(32)).length));
  console.log(await lanes(8, 10000, async () => (await crypto.subtle.digest('SHA-256', data)).byteLength));
})();
