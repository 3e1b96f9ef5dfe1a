const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test, run } = require('node:test');
const reporters = require('node:test/reporters');
const { write, run: runCommand } = require('../../module/testdata/project.js');

write({
  'mixed.js': `const { describe, it } = require('node:test');
    describe('group', () => {
      it('passes', () => console.log('printed'));
      it('fails <here>', () => { throw Object.assign(new Error('because'), { code: 'MINE' }); });
      it.skip('is skipped');
    });`,
});

test('run() streams the events of each file', async () => {
  const events = await run({ files: ['mixed.js'] }).toArray();
  const dataOf = (wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);
  assert.deepEqual(dataOf('test:pass').map(({ name, nesting, line }) => [name, nesting, line]), [['passes', 1, 3], ['is skipped', 1, 5]]);
  assert.equal(dataOf('test:fail')[0].details.error.cause.code, 'MINE');
  assert.equal(dataOf('test:stdout')[0].message, 'printed\n');
  const { success, counts } = dataOf('test:summary').at(-1);
  assert.deepEqual([success, counts.tests, counts.failed, counts.suites], [false, 3, 1, 1]);

  const report = (reporter) => text(Readable.from(events).compose(reporter));
  assert.match(await report(new reporters.spec()), /▶ group\n {2}✔ passes/);
  assert.match(await report(reporters.tap), /not ok 2 - fails <here>/);
  assert.match(await report(reporters.dot), /^\.X\.X\n/);
  assert.match(await report(reporters.junit), /<testsuite name="group" .* tests="3" failures="1" skipped="1"[^]*name="fails &lt;here/);
});

test('lcov writes a coverage event', async () => {
  const file = { path: '/app/a.js', functions: [{ name: 'f', line: 1, count: 2 }], branches: [], lines: [{ line: 1, count: 2 }] };
  const event = { type: 'test:coverage', data: { summary: { workingDirectory: '/app', files: [file] } } };
  assert.match(await text(Readable.from([event]).compose(new reporters.lcov())), /^TN:\nSF:a.js\nFN:1,f\nFNDA:2,f\n[^]*\nDA:1,2\n/);
});

test('reporters, built in or not, go to their destinations', () => {
  write({ 'names.mjs': 'export default async function* (events) { for await (const e of events) if (e.type === "test:pass") yield e.data.name + ";"; }' });
  const flags = ['--test-reporter=junit', '--test-reporter-destination=report.xml', '--test-reporter=./names.mjs', '--test-reporter-destination=stdout'];
  for (const mode of [['--test'], []]) {
    const { stdout, status } = runCommand(...mode, ...flags, 'mixed.js');
    assert.equal(status, 1);
    assert.match(stdout, /passes;is skipped;/);
    assert.match(fs.readFileSync('report.xml', 'utf8'), /<\/testsuites>\n$/);
  }
});

test('snapshots are written on request, and then compared', () => {
  write({
    'snap.js': `require('node:test')('shape', (t) => {
      t.assert.snapshot({ word: process.argv[2] });
      t.assert.fileSnapshot('whole', 'whole.txt', { serializers: [] });
    });`,
  });
  assert.equal(runCommand('snap.js', 'a`b').status, 1);
  assert.equal(runCommand('--test-update-snapshots', 'snap.js', 'a`b').status, 0);
  assert.equal(fs.readFileSync('snap.js.snapshot', 'utf8'), 'exports[`shape 1`] = `\n{\n  "word": "a\\`b"\n}\n`;\n');
  assert.equal(runCommand('snap.js', 'a`b').status, 0);
  assert.equal(runCommand('snap.js', 'other').status, 1);
});

test('mock.module stands in for a module until it is restored', () => {
  write({
    'real.cjs': 'exports.word = "real"',
    'mocking.cjs': `require('node:test')('mocks', async (t) => {
      const words = async () => [require('./real.cjs').word, (await import('./real.cjs')).word];
      const mock = t.mock.module('./real.cjs', { namedExports: { word: 'mock' } });
      t.mock.module('node:os', { namedExports: { EOL: 'end' } });
      t.assert.deepEqual([...await words(), require('os').EOL], ['mock', 'mock', 'end']);
      mock.restore();
      t.assert.deepEqual(await words(), ['real', 'real']);
    });`,
  });
  const { status, stdout } = runCommand('--experimental-test-module-mocks', 'mocking.cjs');
  assert.equal(status, 0, stdout);
});

test('--test --watch runs a file again when what it loaded changes', async () => {
  write({ 'name.js': 'module.exports = "first"', 'watched.js': 'require("node:test")(require("./name.js"), () => {})' });
  const child = spawn(process.execPath, ['--test', '--watch', 'watched.js']);
  let editing;
  for await (const line of createInterface({ input: child.stdout })) {
    if (line.includes('✔ first')) editing ??= setInterval(write, 500, { 'name.js': 'module.exports = "second"' });
    if (line.includes('✔ second')) break;
  }
  clearInterval(editing);
  assert(child.kill());
  await once(child, 'exit');
});

test('--run runs a script of the nearest package', () => {
  write({
    'app/package.json': { scripts: { greet: 'greeter' } },
    'app/node_modules/.bin/greeter': '#!/bin/sh\necho "$NODE_RUN_SCRIPT_NAME" "$(basename "$(pwd -P)")" "$1"',
  });
  fs.chmodSync('app/node_modules/.bin/greeter', 0o755);
  fs.mkdirSync('app/inner');
  const runScript = (...args) => spawnSync(process.execPath, ['--run', ...args], { cwd: 'app/inner', encoding: 'utf8' });
  assert.equal(runScript('greet', '--', 'a $b').stdout, 'greet app a $b\n');
  assert.equal(runScript('absent').status, 1);
});
