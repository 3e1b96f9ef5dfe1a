// Command lines, MIME types and encoded text.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { MIMEType, parseArgs } = require('node:util');

const options = {
  verbose: { type: 'boolean', short: 'v' },
  color: { type: 'boolean', default: true },
  tag: { type: 'string', short: 't', multiple: true },
};

test('short options group, and the last may take a value', () => {
  const args = ['-vta', '--tag=b', '--no-color', 'file', '--', '-v'];
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true, allowNegative: true });
  assert.deepEqual({ ...values }, { verbose: true, tag: ['a', 'b'], color: false });
  assert.deepEqual(positionals, ['file', '-v']);
});

test('tokens say where each part came from', () => {
  const { tokens } = parseArgs({ args: ['-t', 'a', '--', 'b'], options, allowPositionals: true, tokens: true });
  assert.deepEqual(tokens, [
    { kind: 'option', name: 'tag', rawName: '-t', index: 0, value: 'a', inlineValue: false },
    { kind: 'option-terminator', index: 2 },
    { kind: 'positional', index: 3, value: 'b' },
  ]);
});

test('each mistake on a command line has its code', () => {
  const refuses = (args, code) => assert.throws(() => parseArgs({ args, options }), { code: `ERR_PARSE_ARGS_${code}` });
  refuses(['--other'], 'UNKNOWN_OPTION');
  refuses(['--tag'], 'INVALID_OPTION_VALUE');
  refuses(['--tag', '-v'], 'INVALID_OPTION_VALUE');
  refuses(['--verbose=yes'], 'INVALID_OPTION_VALUE');
  refuses(['file'], 'UNEXPECTED_POSITIONAL');
  assert.throws(() => parseArgs({ args: [], options: { a: { type: 'string', default: 1 } } }), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => parseArgs({ args: [], options: { a: { type: 'string', short: 'ab' } } }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('the parameters of a MIME type can be edited', () => {
  const type = new MIMEType('Text/HTML; Charset=utf-8; charset=other; a="b\\"c"');
  assert.deepEqual([...type.params], [['charset', 'utf-8'], ['a', 'b"c']]);
  type.params.set('title', 'two words');
  type.params.delete('a');
  type.subtype = 'plain';
  assert.deepEqual([type.params.has('a'), type.params.get('a'), [...type.params.keys()]], [false, null, ['charset', 'title']]);
  assert.equal(JSON.stringify(type), '"text/plain;charset=utf-8;title=\\"two words\\""');
  assert.throws(() => type.params.set('a b', 'c'), { code: 'ERR_INVALID_MIME_SYNTAX' });
  assert.throws(() => new MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('a decoder keeps half a character for the next call', () => {
  for (const [label, bytes, text] of [['utf-16be', [0x20, 0xac], '€'], ['shift_jis', [0x82, 0xa0], 'あ'], ['utf-8', [0xc3, 0xa9], 'é']]) {
    const decoder = new TextDecoder(label);
    assert.equal(decoder.decode(Uint8Array.of(bytes[0]), { stream: true }), '');
    assert.equal(decoder.decode(Uint8Array.of(bytes[1])), text);
  }
  assert.throws(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xc3)), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  assert.throws(() => new TextDecoder('unknown'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
});
