const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');

const run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('the environment holds strings, and children see it', () => {
  process.env.GONODE_SAMPLE = 12;
  assert.strictEqual(process.env.GONODE_SAMPLE, '12');
  assert.strictEqual(run('-p', 'process.env.GONODE_SAMPLE').stdout, '12\n');
  delete process.env.GONODE_SAMPLE;
  assert.ok(!('GONODE_SAMPLE' in process.env));
});

test('chdir moves relative paths, and names what is missing', () => {
  fs.mkdirSync('inner');
  fs.writeFileSync('inner/file', 'text');
  process.chdir('inner');
  assert.strictEqual(fs.readFileSync('file', 'utf8'), 'text');
  assert.throws(() => process.chdir('absent'), { code: 'ENOENT', syscall: 'chdir' });
});

test('exit codes say what went wrong', () => {
  assert.strictEqual(run('-e', 'process.exitCode = "3"').status, 3);
  assert.strictEqual(run('-e', 'Promise.reject(1)').status, 1);
  assert.strictEqual(run('--unhandled-rejections=none', '-e', 'Promise.reject(1)').status, 0);
  assert.strictEqual(run('-e', 'process.on("uncaughtException", () => { throw 2; }); throw 1').status, 7);
});

test('a warning is printed with its code, unless it is disabled', () => {
  const script = 'process.emitWarning("careful", { code: "W1", detail: "more" })';
  assert.match(run('-e', script).stderr, /^\(node:\d+\) \[W1\] Warning: careful\nmore\n/);
  assert.strictEqual(run('--disable-warning=W1', '-e', script).stderr, '');
});

test('a signal kills again once its listener is gone', () => {
  const script = 'process.once("SIGTERM", () => process.kill(process.pid)); process.kill(process.pid); setTimeout(() => {}, 60000)';
  assert.strictEqual(run('-e', script).signal, 'SIGTERM');
});

// lodash and others copy a plain object, but must keep process.env as it is.
require('node:assert').notStrictEqual(Object.getPrototypeOf(process.env).constructor, Object);
