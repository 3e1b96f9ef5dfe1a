const assert = require('node:assert');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const message = Buffer.from('attack at dawn');
const rsa = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });

test('RSA encrypts in both directions', async () => {
  const oaep = { oaepHash: 'sha256', oaepLabel: Buffer.from('label') };
  const sealed = crypto.publicEncrypt({ key: rsa.publicKey, ...oaep }, message);
  assert.deepStrictEqual(crypto.privateDecrypt({ key: rsa.privateKey, ...oaep }, sealed), message);
  assert.throws(() => crypto.privateDecrypt(rsa.privateKey, sealed));
  assert.deepStrictEqual(crypto.publicDecrypt(rsa.publicKey, crypto.privateEncrypt(rsa.privateKey, message)), message);
  assert.throws(() => crypto.publicEncrypt(rsa.publicKey, Buffer.alloc(200)), /too large/);

  const algorithm = { name: 'RSA-OAEP', hash: 'SHA-1' };
  const key = await crypto.subtle.importKey('jwk', rsa.publicKey.export({ format: 'jwk' }), algorithm, true, ['encrypt']);
  assert.deepStrictEqual(crypto.privateDecrypt(rsa.privateKey, await crypto.subtle.encrypt(algorithm, structuredClone(key), message)), message);
});

test('Sign and Verify take a message in pieces, with every kind of key', () => {
  const dsa = crypto.generateKeyPairSync('dsa', { modulusLength: 1024, divisorLength: 160 });
  for (const { publicKey, privateKey } of [rsa, dsa, crypto.generateKeyPairSync('ec', { namedCurve: 'secp256k1' })]) {
    const signer = crypto.createSign('sha256');
    signer.write(message.subarray(0, 4));
    const signature = signer.update(message.subarray(4)).sign(privateKey.export({ type: 'pkcs8', format: 'pem' }), 'hex');
    const pem = publicKey.export({ type: 'spki', format: 'pem' });
    assert.ok(crypto.createVerify('sha256').update(message).verify(pem, signature, 'hex'));
    assert.ok(!crypto.createVerify('sha256').update('other').verify(pem, signature, 'hex'));
  }
});

test('an encrypted key needs its passphrase', () => {
  for (const type of ['pkcs1', 'pkcs8']) {
    const key = rsa.privateKey.export({ type, format: 'pem', cipher: 'aes-128-cbc', passphrase: 'right' });
    assert.ok(crypto.createPrivateKey({ key, passphrase: 'right' }).equals(rsa.privateKey));
    assert.throws(() => crypto.createPrivateKey({ key, passphrase: 'wrong' }));
  }
  assert.throws(() => rsa.privateKey.export({ type: 'sec1', format: 'pem' }), { code: 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS' });
});

test('two parties agree on a secret', () => {
  const group = crypto.getDiffieHellman('modp14');
  const own = crypto.createDiffieHellman(group.getPrime(), group.getGenerator());
  const [first, second] = [group.generateKeys(), own.generateKeys()];
  assert.strictEqual(group.computeSecret(second, null, 'hex'), own.computeSecret(first, null, 'hex'));
  assert.throws(() => own.computeSecret(Buffer.of(1)));

  for (const [type, options] of [['dh', { group: 'modp14' }], ['x448'], ['ec', { namedCurve: 'P-384' }]]) {
    const [a, b] = [crypto.generateKeyPairSync(type, options), crypto.generateKeyPairSync(type, options)];
    assert.deepStrictEqual(
      crypto.diffieHellman({ privateKey: a.privateKey, publicKey: b.publicKey }),
      crypto.diffieHellman({ privateKey: b.privateKey, publicKey: a.publicKey }),
    );
  }

  const curve = crypto.createECDH('prime256v1');
  const compressed = curve.generateKeys(null, 'compressed');
  assert.deepStrictEqual(crypto.ECDH.convertKey(compressed, 'prime256v1'), curve.getPublicKey());

  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-kem-768');
  const { sharedKey, ciphertext } = crypto.encapsulate(publicKey);
  assert.deepStrictEqual(crypto.decapsulate(privateKey, ciphertext), sharedKey);
});

test('primes and random keys', async () => {
  const safe = crypto.generatePrimeSync(48, { safe: true, bigint: true });
  assert.ok(crypto.checkPrimeSync(safe) && crypto.checkPrimeSync(safe / 2n) && !crypto.checkPrimeSync(safe * 3n));
  assert.strictEqual(await promisify(crypto.generatePrime)(32, { add: 12n, rem: 11n, bigint: true }) % 12n, 11n);

  assert.strictEqual(crypto.generateKeySync('aes', { length: 192 }).symmetricKeySize, 24);
  assert.ok(crypto.getRandomValues(new Uint32Array(8)).some(Boolean));
  assert.throws(() => crypto.getRandomValues(new Float32Array(1)), { name: 'TypeMismatchError' });
});

test('a cipher is a stream, and a wrapped key unwraps', async () => {
  const [key, iv] = [Buffer.alloc(16, 1), Buffer.alloc(16, 2)];
  const roundTrip = crypto.createCipheriv('aes-128-cbc', key, iv).end(message).pipe(crypto.createDecipheriv('aes-128-cbc', key, iv));
  assert.deepStrictEqual(await buffer(roundTrip), message);

  const wrap = ['id-aes128-wrap-pad', key, iv.subarray(0, 4)];
  assert.deepStrictEqual(crypto.createDecipheriv(...wrap).update(crypto.createCipheriv(...wrap).update(message)), message);
});

test('X509Certificate', () => {
  const read = (name) => fs.readFileSync(`${__dirname}/../../tls/testdata/chains/${name}`);
  const [leaf, root] = [new crypto.X509Certificate(read('good.pem')), new crypto.X509Certificate(read('root.pem'))];
  assert.deepStrictEqual([leaf.subject, leaf.issuer, leaf.subjectAltName], ['CN=bank.test', 'CN=Root', 'DNS:bank.test']);
  assert.deepStrictEqual([leaf.ca, root.ca, leaf.serialNumber, leaf.validTo], [false, true, '07', 'Jan  1 00:00:00 2120 GMT']);
  assert.ok(leaf.checkIssued(root) && leaf.verify(root.publicKey) && !leaf.verify(leaf.publicKey));
  assert.ok(leaf.checkPrivateKey(crypto.createPrivateKey(read('leaf.key'))));

  assert.strictEqual(leaf.checkHost('BANK.test', { subject: 'never' }), 'bank.test');
  assert.deepStrictEqual([leaf.checkHost('a.bank.test'), leaf.checkEmail('a@bank.test'), leaf.checkIP('127.0.0.1')], Array(3).fill(undefined));
  assert.strictEqual(structuredClone(leaf).fingerprint256, leaf.toLegacyObject().fingerprint256);
});
