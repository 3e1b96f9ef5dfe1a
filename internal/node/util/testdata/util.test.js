const assert = require('node:assert');
const { test } = require('node:test');
const util = require('node:util');

test('promisify and callbackify are inverses', async () => {
  const target = { base: 1, add: util.promisify(util.callbackify(async function add(n) { return this.base + n; })) };
  assert.strictEqual(await target.add(2), 3);
  await assert.rejects(util.promisify(util.callbackify(() => Promise.reject(0)))(), { code: 'ERR_FALSY_VALUE_REJECTION', reason: 0 });
});

test('deprecate warns once', (t) => {
  const { mock } = t.mock.method(process, 'emitWarning', () => {});
  const old = util.deprecate((n) => n + 1, 'old', 'CODE');
  assert.deepStrictEqual([old(1), old(2), mock.callCount()], [2, 3, 1]);
});

test('parseArgs reads groups, values, negations and positionals', () => {
  const options = {
    verbose: { type: 'boolean', short: 'v', multiple: true },
    file: { type: 'string', short: 'f' },
    color: { type: 'boolean', default: true },
    level: { type: 'string', default: '1' },
  };
  const parse = (...args) => util.parseArgs({ args, options, allowPositionals: true, allowNegative: true });
  const { values, positionals } = parse('-vvfout', 'a', '--no-color', '--', '-b');
  assert.deepStrictEqual({ ...values }, { verbose: [true, true], file: 'out', color: false, level: '1' });
  assert.deepStrictEqual(positionals, ['a', '-b']);
  assert.throws(() => parse('--other'), { code: 'ERR_PARSE_ARGS_UNKNOWN_OPTION' });
  assert.throws(() => parse('--file', '-v'), /argument is ambiguous/);
});

test('parseEnv handles quotes, comments and Windows line ends', () => {
  const text = '# note\r\nexport A = 1 # one\r\nB="x\\n#y"\r\nC=\'two\r\nlines\'\r\nD=\r\n';
  assert.deepStrictEqual({ ...util.parseEnv(text) }, { A: '1', B: 'x\n#y', C: 'two\nlines', D: '' });
});

test('types are not fooled by prototypes or tags', () => {
  assert.ok(util.types.isMap(Object.setPrototypeOf(new Map(), null)));
  assert.ok(!util.types.isDate(Object.create(Date.prototype)));
  assert.ok(!util.types.isPromise({ then() {}, [Symbol.toStringTag]: 'Promise' }));
  assert.ok(!util.types.isUint8Array(new Uint8ClampedArray()));
  assert.ok(util.types.isGeneratorFunction(async function* both() {}));
});

test('styleText nests, and colours only terminals', () => {
  const style = (format, text) => util.styleText(format, text, { validateStream: false });
  const styled = style('red', `a${style(['bold', 'blue'], 'b')}c`);
  assert.strictEqual(styled, '\x1b[31ma\x1b[1m\x1b[34mb\x1b[31m\x1b[22mc\x1b[39m');
  assert.strictEqual(util.stripVTControlCharacters(styled), 'abc');
  assert.strictEqual(util.styleText('red', 'piped'), 'piped');
});

test('text decoding survives split characters', () => {
  const bytes = new TextEncoder().encode('\ufeffé🎉');
  const decoder = new TextDecoder();
  assert.strictEqual([...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join(''), 'é🎉');
  assert.strictEqual(new TextDecoder('shift_jis').decode(Uint8Array.of(0x82, 0xa0)), 'あ');
  assert.throws(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, 4)), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  assert.deepStrictEqual(new TextEncoder().encodeInto('é🎉', new Uint8Array(5)), { read: 1, written: 2 });
});

test('MIMEType normalises and requotes', () => {
  const type = new util.MIMEType(' Text/HTML ; Charset="utf-8"; charset=other; x="a\\"b"');
  type.params.set('y', 'two words');
  assert.strictEqual(`${type}`, 'text/html;charset=utf-8;x="a\\"b";y="two words"');
  assert.throws(() => new util.MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('system errors and diffs', () => {
  assert.deepStrictEqual([util.getSystemErrorName(-2), util.getSystemErrorMessage(-2)], ['ENOENT', 'no such file or directory']);
  assert.deepStrictEqual(util.diff('ab', 'ac'), [[0, 'a'], [1, 'b'], [-1, 'c']]);
});
