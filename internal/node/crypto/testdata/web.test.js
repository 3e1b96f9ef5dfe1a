const assert = require('assert');
const { KeyObject, verify } = require('crypto');
const { test } = require('node:test');

const { subtle } = crypto;
const data = Buffer.from('abc');

test('digest matches FIPS 180', async () => {
  assert.equal(Buffer.from(await subtle.digest('sha-1', data)).toString('hex'), 'a9993e364706816aba3e25717850c26c9cd0d89d');
});

test('an ECDSA signature verifies through a JWK and through node:crypto', async () => {
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const { publicKey, privateKey } = await subtle.generateKey(algorithm, false, ['sign', 'verify']);
  const signature = await subtle.sign(algorithm, privateKey, data);
  const imported = await subtle.importKey('jwk', await subtle.exportKey('jwk', publicKey), algorithm, true, ['verify']);
  assert.ok(await subtle.verify(algorithm, imported, signature, data));
  assert.ok(verify('sha256', data, { key: KeyObject.from(publicKey), dsaEncoding: 'ieee-p1363' }, Buffer.from(signature)));
  await assert.rejects(subtle.exportKey('pkcs8', privateKey), /not extractable/);
});

test('AES-GCM refuses changed data', async () => {
  const key = await subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, ['encrypt', 'decrypt']);
  const algorithm = { name: 'AES-GCM', iv: new Uint8Array(12) };
  const sealed = new Uint8Array(await subtle.encrypt(algorithm, key, data));
  assert.deepEqual(Buffer.from(await subtle.decrypt(algorithm, key, sealed)), data);
  sealed[0] ^= 1;
  await assert.rejects(subtle.decrypt(algorithm, key, sealed), { name: 'OperationError' });
});

test('the AES-CTR counter wraps within its length', async () => {
  const key = await subtle.importKey('raw', new Uint8Array(16), 'AES-CTR', false, ['encrypt']);
  const run = (last, size) => subtle.encrypt({ name: 'AES-CTR', length: 8, counter: new Uint8Array(16).fill(last, 15) }, key, new Uint8Array(size));
  assert.deepEqual((await run(255, 32)).slice(16), await run(0, 16));
});

test('changing the usages of a key grants nothing', async () => {
  const key = await subtle.importKey('raw', data, { name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  await assert.rejects(subtle.sign('HMAC', key, data), { name: 'InvalidAccessError' });
});
