const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

function run(code) {
  const { status, stdout } = spawnSync(process.execPath, ['-e', code], { encoding: 'utf8' });
  return [status, stdout];
}

test('a reporter can wrap _fatalException', () => {
  const wrap = `
    const original = process._fatalException;
    process._fatalException = function (error, fromPromise) {
      console.log(error.message, fromPromise);
      return original.apply(this, arguments);
    };`;
  assert.deepStrictEqual(run(`${wrap} setImmediate(() => { throw new Error('thrown'); })`), [1, 'thrown false\n']);
  assert.deepStrictEqual(run(`${wrap} process.on('uncaughtException', () => {}); setImmediate(() => { throw new Error('heard'); })`), [0, 'heard false\n']);
});

test('without it the exit code is 6', () => {
  assert.deepStrictEqual(run('process._fatalException = undefined; setImmediate(() => { throw new Error(); })'), [6, '']);
});
