const assert = require('node:assert');
const { test } = require('node:test');
const { isAscii, isUtf8, transcode, resolveObjectURL } = require('node:buffer');

const hex = (buffer) => buffer.toString('hex');

test('every encoding round-trips', () => {
  const bytes = Buffer.from([0, 0x7f, 0x80, 0xff, 0xd8, 0x3d]);
  for (const encoding of ['hex', 'base64', 'base64url', 'latin1', 'utf16le']) {
    assert.deepStrictEqual(Buffer.from(bytes.toString(encoding), encoding), bytes);
  }
  assert.strictEqual(Buffer.from('é🎉\ud800').toString(), 'é🎉\ufffd');
  assert.throws(() => bytes.toString('utf7'), { code: 'ERR_UNKNOWN_ENCODING' });
});

test('views share memory and copies do not', () => {
  const memory = new Uint8Array([1, 2, 3, 4]);
  const view = Buffer.from(memory.buffer, 1, 3).subarray(-2);
  const copy = Buffer.from(memory);
  memory[3] = 9;
  assert.deepStrictEqual([hex(view), view.byteOffset, hex(copy)], ['0309', 2, '01020304']);
  assert.ok(Buffer.isBuffer(view.map((byte) => byte + 1)));
  assert.throws(() => Buffer.from(memory.buffer, 5), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
});

test('write never splits a character', () => {
  const buffer = Buffer.alloc(4, '.');
  assert.strictEqual(buffer.write('a🎉'), 1);
  assert.strictEqual(buffer.write('ab', 1, 'utf16le'), 2);
  assert.strictEqual(buffer.toString(), 'aa\0.');
});

test('numbers are stored in either byte order, within range', () => {
  const buffer = Buffer.alloc(8);
  assert.strictEqual(buffer.writeIntBE(-2, 1, 3), 4);
  assert.deepStrictEqual([buffer.readIntBE(1, 3), buffer.readUInt16LE(2)], [-2, 0xfeff]);
  buffer.writeBigInt64LE(-1n);
  assert.strictEqual(buffer.readBigUInt64BE(), 2n ** 64n - 1n);
  buffer.writeDoubleBE(NaN);
  assert.strictEqual(hex(buffer), '7ff8000000000000');
  assert.throws(() => buffer.writeUInt8(256), { message: /must be >= 0 and <= 255. Received 256/ });
  assert.throws(() => buffer.readUInt32LE(5), { message: /must be >= 0 and <= 4. Received 5/ });
});

test('searching, filling, copying and comparing', () => {
  const buffer = Buffer.from('abcabc');
  assert.deepStrictEqual([buffer.indexOf('bc', 2), buffer.lastIndexOf(97, -4), buffer.includes('d')], [4, 0, false]);
  assert.strictEqual(Buffer.from('\u6100b', 'utf16le').indexOf('\u6261', 'utf16le'), -1);
  assert.strictEqual(buffer.copy(buffer, 1, 0, 3), 3);
  assert.strictEqual(buffer.fill('xy', 3).toString(), 'aabxyx');
  assert.strictEqual(buffer.compare(Buffer.from('ab'), 0, 2, 1, 3), 0);
  assert.strictEqual(hex(Buffer.concat([Buffer.of(1, 2), Uint8Array.of(3)], 4).swap16()), '02010003');
});

test('impossible sizes throw', () => {
  assert.throws(() => Buffer.alloc(-1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => Buffer.alloc(2 ** 52), Error);
});

test('validation and conversion', () => {
  assert.deepStrictEqual([isUtf8(Buffer.from('é')), isUtf8(Buffer.of(0xc3)), isAscii(Buffer.from('é'))], [true, false, false]);
  assert.strictEqual(transcode(Buffer.from('é€'), 'utf8', 'latin1').toString('latin1'), 'é?');
  assert.strictEqual(atob(` ${btoa('é!').replace('=', '')}`), 'é!');
  assert.throws(() => btoa('€'), { name: 'InvalidCharacterError' });
});

test('a Blob is an immutable copy of its parts', async () => {
  const bytes = Buffer.from('b');
  const file = new File(['a', bytes, new Blob(['cd'])], 'name', { type: 'Text/Plain', lastModified: 5 });
  bytes.fill(0);
  (await file.bytes()).fill(0);
  assert.deepStrictEqual([file.size, file.type, file.name, file.lastModified], [4, 'text/plain', 'name', 5]);
  assert.strictEqual(await structuredClone(file).slice(1, -1).text(), 'bc');

  const url = URL.createObjectURL(file);
  assert.strictEqual(await resolveObjectURL(url).text(), 'abcd');
  URL.revokeObjectURL(url);
  assert.strictEqual(resolveObjectURL(url), undefined);
});

test('a foreign character anywhere in long base64 is skipped', () => {
  const bytes = Buffer.from(Array.from({ length: 150 }, (_, i) => i * 37)), text = bytes.toString('base64');
  for (let at = 0; at <= text.length; at++) {
    for (const foreign of '\n .\x80') assert.deepStrictEqual(Buffer.from(text.slice(0, at) + foreign + text.slice(at), 'base64'), bytes);
  }
});

test('a joined string is encoded whole, with a pair that spans the join', () => {
  const joined = `${'é'.repeat(40)}\ud83c` + `\udf89${'a'.repeat(40)}\ud800`;
  assert.strictEqual(Buffer.byteLength(joined), 80 + 4 + 40 + 3);
  assert.strictEqual(Buffer.from(joined).toString(), joined.toWellFormed());
});
