// Hashes, HMACs and random values of a few bytes.
const crypto = require('node:crypto');
let digest = '', length = 0;
for (let i = 0; i < 40000; i++) {
  digest = crypto.createHash('sha256').update(digest).digest('hex');
  digest = crypto.createHmac('sha256', 'secret').update(digest).digest('base64url');
  length += crypto.randomBytes(16).toString('hex').length + crypto.randomUUID().length;
}
console.log(digest, length);
