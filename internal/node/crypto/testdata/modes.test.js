// CCM, CFB8 and CFB1. The output is OpenSSL's, by way of Node.
const assert = require('node:assert');
const crypto = require('node:crypto');

const bytes = (length, seed) => Buffer.from(Array.from({ length }, (_, index) => index * 7 + seed));
const digest = (...parts) => crypto.hash('sha256', Buffer.concat(parts)).slice(0, 16);

for (const [bits, nonceSize, authTagLength, additionalSize, size] of [
  [128, 7, 4, 0, 0], [128, 13, 8, 8, 23], [192, 12, 16, 14, 16], [256, 8, 10, 0xff00, 5000], [256, 11, 6, 3, 0],
]) {
  const args = [`aes-${bits}-ccm`, bytes(bits / 8, 1), bytes(nonceSize, 2), { authTagLength }];
  const [additional, message] = [bytes(additionalSize, 3), bytes(size, 4)];
  const cipher = crypto.createCipheriv(...args).setAAD(additional, { plaintextLength: size });
  const sealed = Buffer.concat([cipher.update(message), cipher.final()]);
  const tag = cipher.getAuthTag();
  console.log(args[0], digest(sealed, tag));

  const opener = () => crypto.createDecipheriv(...args).setAuthTag(tag).setAAD(additional, { plaintextLength: size });
  const honest = opener();
  assert.deepStrictEqual(Buffer.concat([honest.update(sealed), honest.final()]), message);

  if (size > 0) {
    sealed[0] ^= 1;
    const deceived = opener();
    assert.strictEqual(deceived.update(sealed).length, 0);
    assert.throws(() => deceived.final(), /unable to authenticate/);
  }
}

const ccm = (nonceSize, options) => crypto.createCipheriv('aes-128-ccm', bytes(16, 0), bytes(nonceSize, 0), options);
const tagged = { authTagLength: 8 };
assert.throws(() => ccm(6, tagged), { code: 'ERR_CRYPTO_INVALID_IV' });
assert.throws(() => ccm(12), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG', message: 'authTagLength required for aes-128-ccm' });
assert.throws(() => ccm(12, { authTagLength: 5 }), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
assert.throws(() => ccm(12, tagged).setAAD(bytes(1, 0)), { code: 'ERR_MISSING_ARGS' });
assert.throws(() => ccm(13, tagged).update(Buffer.alloc(65536)), { code: 'ERR_CRYPTO_INVALID_MESSAGELEN' });
assert.throws(() => ccm(12, tagged).setAAD(bytes(1, 0), { plaintextLength: 3 }).update('ab'), /unsupported state/);

for (const name of ['aes-128-cfb8', 'aes-256-cfb8', 'aes-192-cfb1', 'des-ede3-cfb8', 'des-ede3-cfb1']) {
  const { keyLength, ivLength, nid } = crypto.getCipherInfo(name);
  const args = [name, bytes(keyLength, 5), bytes(ivLength, 6)];
  const message = bytes(41, 7);
  const cipher = crypto.createCipheriv(...args);
  const sealed = Buffer.concat([cipher.update(message.subarray(0, 3)), cipher.update(message.subarray(3)), cipher.final()]);
  console.log(name, nid, digest(sealed));
  assert.deepStrictEqual(crypto.createDecipheriv(...args).update(sealed), message);
}
