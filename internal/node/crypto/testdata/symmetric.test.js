const assert = require('assert');
const crypto = require('crypto');
const { text } = require('stream/consumers');
const { test } = require('node:test');

const hex = (digits) => Buffer.from(digits, 'hex');

test('hashes match FIPS 180 and 202, whole, copied and streamed', async () => {
  const abc = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
  assert.equal(crypto.hash('sha256', 'abc'), abc);
  assert.equal(crypto.createHash('sha256').update('a').copy().update('bc').digest('hex'), abc);
  assert.equal(await text(crypto.createHash('sha256').setEncoding('hex').end('abc')), abc);
  assert.equal(crypto.createHash('shake128', { outputLength: 4 }).digest('hex'), '7f9c2ba4');
  for (const name of crypto.getHashes()) assert.ok(crypto.hash(name, '').length > 0);
});

test('HMAC matches RFC 4231', () => {
  assert.equal(crypto.createHmac('sha256', 'Jefe').update('what do ya want for nothing?').digest('hex'),
    '5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843');
});

test('key derivation matches RFC 6070, 7914 and 5869', () => {
  assert.equal(crypto.pbkdf2Sync('password', 'salt', 2, 20, 'sha1').toString('hex'), 'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957');
  assert.equal(crypto.scryptSync('', '', 16, { N: 16, r: 1, p: 1 }).toString('hex'), '77d6576238657b203b19ca42c18a0497');
  assert.deepEqual(Buffer.from(crypto.hkdfSync('sha256', Buffer.alloc(22, 11), '', '', 8)), hex('8da4e775a563c18f'));
});

test('GCM matches its specification, and yields output before the end', () => {
  const cipher = crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12));
  assert.deepEqual(cipher.update(Buffer.alloc(5)), hex('0388dace60'));
  assert.deepEqual(cipher.update(Buffer.alloc(11)), hex('b6a392f328c2b971b2fe78'));
  cipher.final();
  assert.deepEqual(cipher.getAuthTag(), hex('ab6e47d42cec13bdf53a67b21257bddf'));
});

test('key wrap matches RFC 3394', () => {
  const cipher = crypto.createCipheriv('aes128-wrap', hex('000102030405060708090a0b0c0d0e0f'), Buffer.alloc(8, 0xa6));
  assert.deepEqual(cipher.update(hex('00112233445566778899aabbccddeeff')), hex('1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5'));
});

test('ciphers give the same answer however the input is cut', () => {
  const plain = Buffer.alloc(101, 'pieces');
  for (const name of ['aes-256-cbc', 'aes-128-ecb', 'aes-192-ctr', 'aes-128-cfb', 'aes-128-ofb', 'des-ede3-cbc', 'chacha20']) {
    const { keyLength, ivLength = 0 } = crypto.getCipherInfo(name);
    const run = (create, input, size) => {
      const cipher = create(name, Buffer.alloc(keyLength, 'key'), Buffer.alloc(ivLength, 7));
      const pieces = [];
      for (let at = 0; at < input.length; at += size) pieces.push(cipher.update(input.subarray(at, at + size)));
      return Buffer.concat([...pieces, cipher.final()]);
    };
    for (const size of [1, 7, 16, 33]) assert.deepEqual(run(crypto.createDecipheriv, run(crypto.createCipheriv, plain, size), 16), plain);
  }
});

test('an authenticated cipher refuses changed data and a missing tag', () => {
  for (const [name, ivLength] of [['aes-256-gcm', 12], ['aes-256-gcm', 16], ['chacha20-poly1305', 12]]) {
    const start = (create) => create(name, Buffer.alloc(32, 1), Buffer.alloc(ivLength, 2));
    const cipher = start(crypto.createCipheriv).setAAD(Buffer.from('header'));
    const sealed = Buffer.concat([cipher.update('a secret of more than one block'), cipher.final()]);
    const open = (header, tag) => {
      const decipher = start(crypto.createDecipheriv).setAAD(Buffer.from(header));
      if (tag) decipher.setAuthTag(tag);
      return decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8');
    };
    assert.equal(open('header', cipher.getAuthTag()), 'a secret of more than one block');
    assert.throws(() => open('other', cipher.getAuthTag()), /unable to authenticate/);
    if (name.endsWith('gcm')) assert.throws(() => open('header'), /unable to authenticate/);
  }
});

test('random values stay within what was asked for', () => {
  assert.match(crypto.randomUUID(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual(new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2))), new Set([-1, 0, 1]));
  const filled = crypto.randomFillSync(Buffer.alloc(48), 16, 16);
  assert.deepEqual([0, 16, 32].map((at) => filled.subarray(at, at + 16).some(Boolean)), [false, true, false]);
});

test('scrypt keeps to its memory limit', () => {
  assert.throws(() => crypto.scryptSync('', '', 16, { N: 2 ** 20 }), { code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS' });
});

test('a hash becomes a stream whichever way it is first used as one', async () => {
  const { Readable, Writable } = require('stream');
  const expected = crypto.hash('md5', 'ab', 'buffer');
  const piped = Readable.from(['b']).pipe(crypto.createHash('md5').update('a'));
  assert.deepEqual(await piped.toArray(), [expected]);
  const borrowed = crypto.createHash('md5');
  Writable.prototype.write.call(borrowed, 'ab');
  assert.deepEqual(borrowed.digest(), expected);
});

test('large random fills differ, cover every byte value and keep to their range', () => {
  const [first, second] = [crypto.randomBytes(1 << 16), crypto.randomBytes(1 << 16)];
  assert.notDeepStrictEqual(first.subarray(-16), second.subarray(-16));
  assert.strictEqual(new Set(first).size, 256);
  const framed = crypto.randomFillSync(Buffer.alloc(10000, 7), 1, 9998);
  assert.deepStrictEqual([framed[0], framed[9999]], [7, 7]);
});
