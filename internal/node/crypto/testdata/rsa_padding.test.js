const assert = require('node:assert');
const { constants, createHash, privateDecrypt, privateEncrypt, publicDecrypt, publicEncrypt } = require('node:crypto');
const { test } = require('node:test');

// Made for this test, and used for nothing else.
const key = `-----BEGIN RSA PRIVATE KEY-----
MIICXAIBAAKBgQC0a+s/Q15wwPO/DGfq70lsMT5d8t1Coq/Jt1uk+ssYTUTdat4W
PCeRyF/NPiWh8UgK3XFBU5R5mfWidi/Ygb5GFEiYuax0dKOmjCazQa+vLzc/uOtM
649m9yPGZrmtCcTNAF7Pdp3C3BBnfImWG7tMnSLW8Y4h6N+QZr5jw2S+6QIDAQAB
AoGAfO4NYyz/BAxXu36XpnIy4RvoF53H4BBOsNqqNr8CSr2WZctOJQ9aRvP8gl36
KPyt6fgUKCv7r4gQMoKr9rtASJRClR83n36bSeVEwdI0K79zuN7swO4n3gQNbq0r
hmAzrfRkY6E1eGAE7oVTNKJFaYhT4M4HcUqYpEGbbrUaYxECQQDjQPY79o+OZ51f
ZXjzet81Uxdlg/lBbsJ6atubEHl0TD8BJTQTD87hEMfeK/9jgiI2HfzO0RciE8qq
pdlzflErAkEAyz5qLmPsOGxSdnt2Pnedyy9GTLzfH1kk80JptYMjC5ZOReKp9PUL
KzwyO7llC7PI9Peq8Qa+RQlKhGJ2Is8eOwJABSjkblgaylDv8cqMBHs1tjA8x8FH
V4T8RWtHsS2elFVm2M/Pbt9dAx8uaoz1L3006aWkp813iP6KC3XYihbEIQJBAJ3N
RBvosUvNrukXSuONdBKCDg8exg5M5IeLFRA9VUR12ygfqN3sNFPJVSdR9sZzPKAW
e77QAYMQh67p09eLAGkCQELEIAHyzNoIih9SQm0KnNC3EszTrz0JUYkO9skRUmZF
Z82s0x+/RgNpIcHgQVCFySKNsdK2NvhXbIpEIwca95U=
-----END RSA PRIVATE KEY-----
`;
const size = 128;
const pkcs1 = { key, padding: constants.RSA_PKCS1_PADDING };
const raw = { key, padding: constants.RSA_NO_PADDING };

test('PKCS #1 messages of any length decrypt', () => {
  for (const message of [Buffer.alloc(0), Buffer.of(0, 1, 0), Buffer.alloc(size - 11, 7)]) {
    assert.deepStrictEqual(privateDecrypt(pkcs1, publicEncrypt(pkcs1, message)), message);
  }
});

test('wrong padding gives the messages that OpenSSL gives', () => {
  const hash = createHash('sha256');
  for (let i = 0; i < 50; i++) hash.update(privateDecrypt(pkcs1, Buffer.alloc(size - (i % 2), i + 1)));
  assert.strictEqual(hash.digest('hex'), 'c79a7f853f9551f05074473143e4c00821844e99b867cea929fd8dc4cd37dd42');
});

test('padding that is too short is wrong', () => {
  const message = Buffer.alloc(size - 10, 7);
  const block = Buffer.concat([Buffer.of(0, 2), Buffer.alloc(7, 1), Buffer.of(0), message]);
  assert.notDeepStrictEqual(privateDecrypt(pkcs1, publicEncrypt(raw, block)), message);
});

test('a private key works without padding', () => {
  const block = Buffer.alloc(size, 3);
  assert.deepStrictEqual(privateDecrypt(raw, publicEncrypt(raw, block)), block);
  assert.deepStrictEqual(publicDecrypt(raw, privateEncrypt(raw, block)), block);
  assert.throws(() => privateDecrypt(raw, Buffer.alloc(size, 255)), /too large/);
});
