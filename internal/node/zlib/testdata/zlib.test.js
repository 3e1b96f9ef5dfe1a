const assert = require('node:assert');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const text = Buffer.from(Array.from({ length: 3000 }, (_, i) => `line ${(i * i) % 977}\n`).join(''));
const pairs = [
  ['Gzip', 'Gunzip'], ['Gzip', 'Unzip'], ['Deflate', 'Inflate'], ['Deflate', 'Unzip'], ['DeflateRaw', 'InflateRaw'],
  ['BrotliCompress', 'BrotliDecompress'], ['ZstdCompress', 'ZstdDecompress'],
];
const lower = (name) => name[0].toLowerCase() + name.slice(1);
const pieces = (data, size) => Array.from({ length: Math.ceil(data.length / size) }, (_, i) => data.subarray(i * size, (i + 1) * size));

for (const [encode, decode] of pairs) {
  test(`${encode} and ${decode} agree in every form`, async () => {
    const packed = await buffer(Readable.from(pieces(text, 5000)).pipe(zlib[`create${encode}`]()));
    assert.ok(packed.length < text.length / 3);
    assert.deepStrictEqual(zlib[`${lower(decode)}Sync`](packed), text);
    assert.deepStrictEqual(await promisify(zlib[lower(decode)])(zlib[`${lower(encode)}Sync`](text)), text);
    assert.deepStrictEqual(await buffer(Readable.from(pieces(packed, 7)).pipe(zlib[`create${decode}`]())), text);
    assert.throws(() => zlib[`${lower(decode)}Sync`](packed, { maxOutputLength: 100 }), { code: 'ERR_BUFFER_TOO_LARGE' });
  });

  test(`${decode} yields what ${encode} has flushed, without waiting for more`, async () => {
    const encoder = zlib[`create${encode}`]();
    const decoder = encoder.pipe(zlib[`create${decode}`]());
    for (const message of ['first message', 'second message']) {
      encoder.write(message);
      encoder.flush();
      assert.strictEqual(`${await once(decoder, 'data')}`, message);
    }
    decoder.destroy();
  });
}

test('data from the C libraries decodes', () => {
  const decode = (name, base64) => zlib[name](Buffer.from(base64, 'base64')).toString();
  assert.strictEqual(decode('gunzipSync', 'H4sIAAAAAAAAA8tIzcnJV8hAkACAiPnlEQAAAA=='), 'hello hello hello');
  assert.strictEqual(decode('brotliDecompressSync', 'GxAA+I2Ubt5EVYaWbCBvAU8cYBw='), 'hello hello hello');
  assert.strictEqual(decode('zstdDecompressSync', 'KLUv/SARZQAAMGhlbGxvIAEAMUoR'), 'hello hello hello');
});

test('damage is reported', () => {
  const packed = zlib.gzipSync(text);
  assert.throws(() => zlib.gunzipSync(packed.subarray(0, -9)), { code: 'Z_BUF_ERROR', message: 'unexpected end of file' });
  assert.throws(() => zlib.gunzipSync(text), { code: 'Z_DATA_ERROR', message: 'incorrect header check' });
  const partial = zlib.gunzipSync(packed.subarray(0, 500), { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  assert.ok(partial.length > 0 && partial.equals(text.subarray(0, partial.length)));
  packed[packed.length - 6] ^= 1;
  assert.throws(() => zlib.gunzipSync(packed), { message: 'incorrect data check' });
});

test('members, dictionaries, windows and level changes', async () => {
  assert.strictEqual(zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.alloc(3)])).toString(), 'ab');
  const options = { dictionary: text.subarray(0, 200), windowBits: 9 };
  assert.deepStrictEqual(zlib.inflateSync(zlib.deflateSync(text, options), options), text);
  assert.throws(() => zlib.inflateSync(zlib.deflateSync(text, options)), { code: 'Z_NEED_DICT' });

  const deflate = zlib.createDeflate();
  const packed = buffer(deflate);
  deflate.write(text);
  deflate.params(0, zlib.constants.Z_DEFAULT_STRATEGY, () => deflate.end(text));
  assert.ok((await packed).length > text.length);
  assert.deepStrictEqual(zlib.inflateSync(await packed), Buffer.concat([text, text]));
});

test('a decompression bomb waits for its reader', async () => {
  const size = 8 << 20;
  const gunzip = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(size)));
  let [total, mostBuffered] = [0, 0];
  for await (const chunk of gunzip) {
    total += chunk.length;
    await new Promise(setImmediate);
    mostBuffered = Math.max(mostBuffered, chunk.length + gunzip.readableLength);
  }
  assert.strictEqual(total, size);
  assert.ok(mostBuffered < 2 << 20);
});

test('trailing data is not counted as input', () => {
  for (const [encode, decode] of [['deflateSync', 'inflateSync'], ['brotliCompressSync', 'brotliDecompressSync']]) {
    const packed = zlib[encode]('abc');
    assert.strictEqual(zlib[decode](Buffer.concat([packed, text]), { info: true }).engine.bytesWritten, packed.length);
  }
  assert.strictEqual(zlib.crc32('lo', zlib.crc32('hel')), 0x3610a686);
});

test('the optional parts of a gzip header are skipped, and their checksum is checked', () => {
  const header = Buffer.from('\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x02\0exname\0comment\0', 'latin1');
  const member = (sum) => Buffer.concat([header, Buffer.of(sum, sum >> 8), zlib.gzipSync('abc').subarray(10)]);
  assert.strictEqual(`${zlib.gunzipSync(member(zlib.crc32(header)))}`, 'abc');
  assert.throws(() => zlib.gunzipSync(member(zlib.crc32(header) + 1)), { message: 'header crc mismatch' });
});
