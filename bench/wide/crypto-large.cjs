// Hashes and ciphers over 32 MB.
const crypto = require('node:crypto');
const block = Buffer.alloc(1 << 16, 'x');
for (const name of ['md5', 'sha1', 'sha256', 'sha512']) {
  const hash = crypto.createHash(name);
  for (let i = 0; i < 512; i++) hash.update(block);
  console.log(hash.digest('hex'));
}
for (const [name, ivLength] of [['aes-256-gcm', 12], ['aes-256-cbc', 16]]) {
  const cipher = crypto.createCipheriv(name, Buffer.alloc(32, 1), Buffer.alloc(ivLength, 2));
  let last;
  for (let i = 0; i < 512; i++) last = cipher.update(block);
  console.log(last.toString('hex', 0, 16));
}
