const assert = require('node:assert');
const { Certificate, randomUUIDv7, X509Certificate } = require('node:crypto');
const { test } = require('node:test');

// These were made with openssl spkac, pkey and req, from one key.
const spkac = 'MIHAMGgwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATmf79XW5rlfZErgz9nBejznyjl6WnaOqS1kp+7aIVSINFD+a' +
  '3AdnEhanfnfHf3OJethiLPc3xpbV4ek9h3SaGoFgtvcGVuIHNlc2FtZTAKBggqhkjOPQQDAgNIADBFAiEA9MsgPVdt' +
  'Sdb2HpkS0LpUGUaJ/L8DVrsTR5tHRv8gTlUCIECryWY7ZZTyxO0Q9pYwSf1rzdwyaSs6OwE3B9+xCXR+';
const publicKey = `-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE5n+/V1ua5X2RK4M/ZwXo858o5elp
2jqktZKfu2iFUiDRQ/mtwHZxIWp353x39ziXrYYiz3N8aW1eHpPYd0mhqA==
-----END PUBLIC KEY-----
`;
const certificate = `-----BEGIN CERTIFICATE-----
MIIBbjCCAROgAwIBAgIUZrfotSybvd0nn8KhFbrvsY0WsoIwCgYIKoZIzj0EAwMw
DDEKMAgGA1UEAwwBYTAeFw0yNzAxMDIxODI5NDJaFw0yNzAyMDExODI5NDJaMAwx
CjAIBgNVBAMMAWEwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATmf79XW5rlfZEr
gz9nBejznyjl6WnaOqS1kp+7aIVSINFD+a3AdnEhanfnfHf3OJethiLPc3xpbV4e
k9h3SaGoo1MwUTAdBgNVHQ4EFgQUijywa0RcxiD2b5Gg8JWjWLj1QxkwHwYDVR0j
BBgwFoAUijywa0RcxiD2b5Gg8JWjWLj1QxkwDwYDVR0TAQH/BAUwAwEB/zAKBggq
hkjOPQQDAwNJADBGAiEA4DTk1P1lphvaUHO2CsbxAWHgSiuh4jkbSkm6tHe8j3sC
IQClQ789BXhnTAbzKXRTHdELIYqcT7H137gdz8ZeXyFbCg==
-----END CERTIFICATE-----
`;

test('an SPKAC gives up its key and challenge', () => {
  assert.strictEqual(Certificate.verifySpkac(spkac), true);
  assert.strictEqual(`${Certificate.exportPublicKey(Buffer.from(spkac))}`, publicKey);
  assert.strictEqual(`${new Certificate().exportChallenge(spkac)}`, 'open sesame');
});

test('a changed or malformed SPKAC is refused', () => {
  const changed = Buffer.from(spkac, 'base64');
  changed.write('shut', changed.indexOf('open'));
  assert.strictEqual(Certificate.verifySpkac(changed.toString('base64')), false);
  assert.strictEqual(Certificate.verifySpkac('nonsense'), false);
  assert.strictEqual(Certificate.exportChallenge('nonsense'), '');
  assert.throws(() => Certificate.verifySpkac(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a certificate names its signature algorithm', () => {
  const { signatureAlgorithm, signatureAlgorithmOid } = new X509Certificate(certificate);
  assert.deepStrictEqual([signatureAlgorithm, signatureAlgorithmOid], ['ecdsa-with-SHA384', '1.2.840.10045.4.3.3']);
});

test('a version 7 UUID starts with the time', () => {
  const id = randomUUIDv7();
  assert.match(id, /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.ok(Math.abs(parseInt(id.replace('-', '').slice(0, 12), 16) - Date.now()) < 600_000);
});
