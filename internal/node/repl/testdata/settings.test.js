const assert = require('node:assert');
const { once } = require('node:events');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');

async function session(lines, options, prepare = () => {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const server = repl.start({ input, output, prompt: '', ...options });
  prepare(server);
  input.end(`${lines.join('\n')}\n`);
  await once(server, 'exit');
  return `${output.read()}`;
}

test('strict mode refuses an undeclared variable', async () => {
  assert.strictEqual(await session(['sloppy = 1'], { replMode: repl.REPL_MODE_SLOPPY }), '1\n');
  assert.match(await session(['let a', 'strict = 1'], { replMode: repl.REPL_MODE_STRICT }), /^undefined\nUncaught.*ReferenceError/s);
});

test('the default writer has options', async () => {
  repl.writer.options.depth = 0;
  assert.strictEqual(await session(['[[1]]']), '[ [Array] ]\n');
});

test('.clear starts a new context', async () => {
  const output = await session(['var old = 1', '.clear', '[typeof old, fresh]'], {}, (server) => {
    server.on('reset', (context) => { context.fresh = 2; });
  });
  assert.strictEqual(output, "undefined\nClearing context...\n[ 'undefined', 2 ]\n");
});

test('isValidSyntax', () => {
  assert.deepStrictEqual(['1 + 1', '{ a: 1, b: 2 }', '1 +'].map((code) => repl.isValidSyntax(code)), [true, true, false]);
});
