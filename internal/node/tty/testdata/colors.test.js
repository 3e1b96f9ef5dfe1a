const assert = require('node:assert');
const fs = require('node:fs');
const tty = require('node:tty');

const { getColorDepth, hasColors } = tty.WriteStream.prototype;
for (const [depth, env] of [
  [1, {}],
  [1, { TERM: 'dumb', COLORTERM: 'truecolor' }],
  [1, { TERM: 'xterm', NO_COLOR: '1' }],
  [4, { TERM: 'screen' }],
  [8, { TERM: 'xterm-256color' }],
  [8, { TERM: 'dumb', FORCE_COLOR: '2' }],
  [24, { TERM: 'xterm', COLORTERM: 'truecolor' }],
  [24, { CI: '1', GITHUB_ACTIONS: '1' }],
]) {
  assert.strictEqual(getColorDepth(env), depth, JSON.stringify(env));
}
assert.deepStrictEqual([hasColors({ TERM: 'xterm' }), hasColors(256, { TERM: 'xterm' })], [true, false]);

const file = fs.openSync(__filename);
assert.deepStrictEqual([file, -1, '1'].map(tty.isatty), [false, false, false]);
assert.throws(() => new tty.WriteStream(file), { code: 'ERR_TTY_INIT_FAILED' });
assert.throws(() => new tty.ReadStream(-1), { code: 'ERR_INVALID_FD' });
