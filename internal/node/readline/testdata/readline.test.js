const assert = require('node:assert');
const { once } = require('node:events');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');
const { test } = require('node:test');

process.env.TERM = 'xterm';

function terminal(options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const rl = readline.createInterface({ input, output, terminal: true, ...options });
  return { rl, output, type: (...keys) => keys.forEach((key) => input.write(key)) };
}

test('lines do not depend on where chunks end', async () => {
  const bytes = Buffer.from('a\r\n\né🎉\rb\u2028last');
  for (let cut = 1; cut < bytes.length; cut++) {
    const input = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
    const lines = await Array.fromAsync(readline.createInterface({ input, crlfDelay: Infinity }));
    assert.deepStrictEqual(lines, ['a', '', 'é🎉', 'b', 'last']);
  }
});

test('a slow loop pauses the input and loses nothing', async () => {
  const input = Readable.from(['x\n'.repeat(3000), 'y\n']);
  let [count, paused] = [0, false];
  for await (const line of readline.createInterface({ input })) {
    count += line.length;
    paused ||= input.isPaused();
  }
  assert.deepStrictEqual([count, paused], [3001, true]);
});

test('a question takes the next line, or is aborted', async () => {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const rl = readline.promises.createInterface({ input, output });
  const answer = rl.question('Name? ');
  input.write('Ada\n');
  assert.deepStrictEqual([await answer, output.read()], ['Ada', 'Name? ']);

  const controller = new AbortController();
  const unanswered = rl.question('Age? ', { signal: controller.signal });
  controller.abort();
  await assert.rejects(unanswered, { name: 'AbortError' });
  rl.close();
  await assert.rejects(rl.question('Late? '), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('editing keys change the line', () => {
  const { rl, type } = terminal();
  type('one two 🎉', '\x7f', '\x17', '\x01', '\x1b[3~', '\x1bf', '漢');
  assert.deepStrictEqual([rl.line, rl.cursor, rl.getCursorPos()], ['ne 漢', 4, { cols: 7, rows: 0 }]);
  type('\x15', 'x', '\x19');
  assert.strictEqual(rl.line, 'xne 漢');
});

test('history is searched by prefix', () => {
  const { rl, type } = terminal();
  type('apple\r', 'banana\r\n', 'a', '\x1b[A');
  assert.deepStrictEqual([rl.line, rl.history], ['apple', ['banana', 'apple']]);
});

test('tab completes, then lists', () => {
  const { rl, output, type } = terminal({ completer: (line) => [['print', 'prime'], line] });
  type('p', '\t');
  assert.strictEqual(rl.line, 'pri');
  type('\t');
  assert.match(output.read(), /print\s+prime/);
});

test('escape sequences become keys, even when split', async () => {
  const input = new PassThrough();
  readline.emitKeypressEvents(input, { escapeCodeTimeout: 1 });
  const pressed = once(input, 'keypress');
  input.write('\x1b[1;');
  input.write('5C');
  assert.deepStrictEqual((await pressed)[1], { sequence: '\x1b[1;5C', name: 'right', ctrl: true, meta: false, shift: false, code: '[C' });
  const escaped = once(input, 'keypress');
  input.write('\x1b');
  assert.strictEqual((await escaped)[1].name, 'escape');
});

test('lines are the same wherever the chunks are cut', async () => {
  const bytes = Buffer.from('plain\n\nwindows\r\ncafé\rend\n');
  for (let cut = 1; cut < bytes.length; cut++) {
    const input = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
    const lines = await Array.fromAsync(readline.createInterface({ input, crlfDelay: Infinity }));
    assert.deepStrictEqual(lines, ['plain', '', 'windows', 'café', 'end']);
  }
});
