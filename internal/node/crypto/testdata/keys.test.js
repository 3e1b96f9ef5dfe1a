const assert = require('assert');
const crypto = require('crypto');
const { test } = require('node:test');

const message = Buffer.from('message');
const okp = (crv, d, x) => ({ format: 'jwk', key: { kty: 'OKP', crv, d, x } });

test('Ed25519 matches RFC 8032', () => {
  const key = okp('Ed25519', 'nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A', '11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo');
  assert.match(crypto.sign(null, Buffer.alloc(0), key).toString('hex'), /^e5564300c360ac729086e2cc806e828a/);
});

for (const [type, options, hash] of [
  ['rsa', { modulusLength: 1024 }, 'sha256'], ['rsa-pss', { modulusLength: 1024, hashAlgorithm: 'sha256' }, 'sha256'],
  ['ec', { namedCurve: 'P-384' }, 'sha384'], ['ec', { namedCurve: 'secp256k1' }, 'sha256'], ['ed448', {}, null], ['ml-dsa-44', {}, null],
]) {
  test(`${type} keys sign, and survive encrypted export`, () => {
    const { publicKey, privateKey } = crypto.generateKeyPairSync(type, options);
    const key = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'right' });
    const signature = crypto.sign(hash, message, { key, passphrase: 'right' });
    assert.ok(crypto.verify(hash, message, publicKey.export({ type: 'spki', format: 'pem' }), signature));
    assert.ok(!crypto.verify(hash, Buffer.from('other'), publicKey, signature));
    assert.ok(!crypto.verify(hash, message, publicKey, signature.subarray(1)));
    assert.throws(() => crypto.createPrivateKey({ key, passphrase: 'wrong' }));
    assert.ok(structuredClone(privateKey).equals(privateKey));
  });
}

test('a truncated key is refused with an error', () => {
  for (const [type, options] of [['ec', { namedCurve: 'P-256' }], ['x25519'], ['rsa', { modulusLength: 1024 }]]) {
    const der = crypto.generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'der' });
    for (let end = 1; end < der.length; end += 5) {
      assert.throws(() => crypto.createPrivateKey({ key: der.subarray(0, end), format: 'der', type: 'pkcs8' }));
    }
  }
});

test('both sides agree on a secret', () => {
  for (const create of [() => crypto.createECDH('prime256v1'), () => crypto.getDiffieHellman('modp14')]) {
    const [alice, bob] = [create(), create()];
    const offer = alice.generateKeys();
    assert.deepEqual(alice.computeSecret(bob.generateKeys()), bob.computeSecret(offer));
    assert.throws(() => alice.computeSecret(Buffer.of(1)));
  }
});

test('deep equality looks inside keys', () => {
  assert.deepStrictEqual(crypto.createSecretKey('a'), crypto.createSecretKey('a'));
  assert.notDeepStrictEqual(crypto.createSecretKey('a'), crypto.createSecretKey('b'));
});
