const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');

const run = (source) => spawnSync(process.execPath, ['-e', source], { encoding: 'utf8' });

test('a report describes the process', () => {
  process.env.REPORTED = 'yes';
  process.report.excludeNetwork = true;
  const { header, javascriptStack, environmentVariables, sharedObjects, userLimits } = process.report.getReport(new Error('why'));
  assert.deepStrictEqual([header.processId, header.cwd, header.networkInterfaces], [process.pid, process.cwd(), undefined]);
  assert.strictEqual(javascriptStack.message, 'Error: why');
  assert.strictEqual(environmentVariables.REPORTED, 'yes');
  assert.ok('soft' in userLimits.open_files);
  if (process.platform === 'linux') {
    assert.ok(/^\d+\.\d+$/.test(header.glibcVersionRuntime) || sharedObjects.some((name) => name.includes('musl')));
  }
  assert.strictEqual(process.debugPort, 9229);
});

test('settings are checked', () => {
  assert.throws(() => { process.report.compact = 1; }, { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => { process.report.signal = 'SIGNOTHING'; }, { code: 'ERR_UNKNOWN_SIGNAL' });
});

test('writeReport names its file', () => {
  const name = run('process.stdout.write(process.report.writeReport())').stdout;
  assert.match(name, /^report\.\d{8}\.\d{6}\.\d+\.0\.001\.json$/);
  assert.strictEqual(JSON.parse(fs.readFileSync(name)).header.trigger, 'API');
});

test('an uncaught exception or a signal writes one', () => {
  const trigger = (file) => JSON.parse(fs.readFileSync(file)).header.trigger;
  const { status } = run('Object.assign(process.report, { filename: "a", reportOnUncaughtException: true }); throw new Error()');
  assert.deepStrictEqual([status, trigger('a')], [1, 'Exception']);

  run(`
    Object.assign(process.report, { filename: 'b', reportOnSignal: true });
    process.on('SIGUSR2', () => process.exit());
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGUSR2');
  `);
  assert.strictEqual(trigger('b'), 'Signal');
});
