const assert = require('node:assert');
const { StringDecoder } = require('node:string_decoder');

const text = 'aé€🎉';
for (const encoding of ['utf8', 'utf16le', 'base64', 'hex']) {
  const bytes = Buffer.from(text, encoding === 'utf16le' ? encoding : 'utf8');
  const decoder = new StringDecoder(encoding);
  const pieces = [...bytes].map((byte) => decoder.write(Buffer.of(byte)));
  assert.strictEqual(pieces.join('') + decoder.end(), bytes.toString(encoding));
}

const decoder = new StringDecoder();
assert.strictEqual(decoder.write(Buffer.of(0xe2, 0x82)), '');
assert.deepStrictEqual([decoder.lastNeed, decoder.lastTotal], [1, 3]);
assert.strictEqual(decoder.end(), '\ufffd');
assert.throws(() => new StringDecoder('utf7'), { code: 'ERR_UNKNOWN_ENCODING' });
