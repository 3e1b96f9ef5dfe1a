const assert = require('assert');
const repl = require('repl');
const { PassThrough } = require('stream');

const input = new PassThrough();
const output = new PassThrough();
const server = repl.start({ input, output, prompt: '', ignoreUndefined: true });
server.context.given = 10;
server.defineCommand('greet', (name) => output.write(`hello ${name}\n`));

const exchanges = [
  ['given + 1', '11'],
  ['_ * 2', '22'],
  ['{ a: 1,\nb: 2 }', '| { a: 1, b: 2 }'],
  ['`a\nb`', "| 'a\\nb'"],
  ['.greet you', 'hello you'],
  ['missing', 'Uncaught ReferenceError: missing is not defined'],
  ['const x = await Promise.resolve(1), { y } = { y: 2 }; class K {}; function f() { return x + y; } f()', '3'],
  ['(await Promise.resolve(K)).name', "'K'"],
  ['await (x)', '1'],
];

let shown = '';
output.on('data', (text) => {
  shown += text;
  if (!shown.endsWith('\n')) return;
  assert.strictEqual(shown, `${exchanges.shift()[1]}\n`);
  shown = '';
  if (exchanges.length > 0) setImmediate(type);
});
const type = () => input.write(`${exchanges[0][0]}\n`);
type();
process.on('exit', () => assert.deepStrictEqual(exchanges, []));
