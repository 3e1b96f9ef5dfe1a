// What a process tells of itself, and the ways in which it ends.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const run = (script, options, ...flags) => spawnSync(process.execPath, [...flags, '-e', script], { encoding: 'utf8', ...options });

test('usage', () => {
  const before = process.cpuUsage();
  assert.ok(before.user + before.system > 0 && process.cpuUsage(before).user >= 0);
  assert.throws(() => process.cpuUsage({ user: -1, system: 0 }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.ok(process.resourceUsage().maxRSS > 0 && process.uptime() > 0);

  const { rss, heapUsed, heapTotal } = process.memoryUsage();
  assert.ok(rss > 0 && heapTotal >= heapUsed && process.availableMemory() > 0 && process.constrainedMemory() >= 0);
  assert.ok(process.hrtime(process.hrtime())[0] < 5 && process.hrtime.bigint() > 0n);
});

test('identity and umask', () => {
  fs.writeFileSync('owned', '');
  assert.strictEqual(fs.statSync('owned').uid, process.geteuid());
  assert.ok(process.getgroups().includes(process.getegid()));
  process.seteuid(process.geteuid());
  assert.throws(() => process.setuid({}), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => process.setgid('no such group'), { code: 'ERR_UNKNOWN_CREDENTIAL' });
  assert.throws(() => process.setgroups(['no such group']), { code: 'ERR_UNKNOWN_CREDENTIAL' });
  assert.throws(() => process.initgroups(0, 'no such group'), { code: 'ERR_UNKNOWN_CREDENTIAL' });

  const previous = process.umask('027');
  fs.mkdirSync('masked');
  assert.strictEqual(process.umask(previous), 0o027);
  assert.strictEqual(fs.statSync('masked').mode & 0o777, 0o750);
  assert.throws(() => process.umask('9'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('loadEnvFile adds variables, and replaces none', () => {
  fs.writeFileSync('.env', 'KEPT=new\nADDED="two words"\n');
  process.env.KEPT = 'old';
  process.loadEnvFile();
  assert.deepStrictEqual([process.env.KEPT, process.env.ADDED], ['old', 'two words']);
  assert.throws(() => process.loadEnvFile('absent'), { code: 'ENOENT' });
});

test('a signal to itself reaches the listener', async () => {
  const keepAlive = setInterval(() => {}, 1000);
  const heard = once(process, 'SIGUSR2');
  assert.ok(process.kill(process.pid, 0) && process.kill(process.pid, 'SIGUSR2'));
  assert.strictEqual((await heard)[0], 'SIGUSR2');
  clearInterval(keepAlive);
  assert.throws(() => process.kill(process.pid, 'SIGNOTHING'), { code: 'ERR_UNKNOWN_SIGNAL' });
  assert.throws(() => process.on('SIGKILL', () => {}), { code: 'EINVAL' });
});

test('stdin is a file, a pipe or nothing', () => {
  const copy = 'process.stdin.pipe(process.stdout)';
  fs.writeFileSync('input', 'from a file');
  assert.strictEqual(run(copy, { stdio: [fs.openSync('input'), 'pipe', 'pipe'] }).stdout, 'from a file');
  assert.strictEqual(run(copy, { input: 'from a pipe' }).stdout, 'from a pipe');
  assert.strictEqual(run(copy, { stdio: ['ignore', 'pipe', 'pipe'] }).stdout, '');
});

test('stdout outlives destroy, and can be made to block', () => {
  assert.strictEqual(run('process.stdout.destroy(); setImmediate(() => console.log("still"))').stdout, 'still\n');
  assert.strictEqual(run('process.stdout.end("last", () => console.error("ended"))').stderr, 'ended\n');
  const script = 'process.stdout._handle.setBlocking(true); process.stdout.write("x".repeat(9e5)); process.exit(process.stdout.writableLength)';
  const { stdout, status } = run(script);
  assert.deepStrictEqual([stdout.length, status], [9e5, 0]);
});

test('endings', () => {
  assert.strictEqual(run('process.exitCode = "4"').status, 4);
  assert.strictEqual(run('process.on("exit", () => { process.exitCode = 5; }); throw new Error()').status, 5);
  assert.strictEqual(run('process.setUncaughtExceptionCaptureCallback(process.exit); throw 6').status, 6);
  assert.strictEqual(run('process.execve("/bin/sh", ["sh", "-c", "exit $CODE"], { CODE: "7" })').status, 7);
  assert.match(run('Promise.reject(8)').stderr, /ERR_UNHANDLED_REJECTION/);
});

test('warnings', () => {
  const late = 'const late = Promise.reject(new Error()); setImmediate(() => late.catch(() => {}))';
  const { stderr, status } = run(late, {}, '--unhandled-rejections=warn');
  assert.strictEqual(status, 0);
  assert.match(stderr, /UnhandledPromiseRejectionWarning[^]*PromiseRejectionHandledWarning/);

  run('process.emitWarning("careful", { code: "CODE", detail: "why" })', {}, '--redirect-warnings=log');
  assert.match(fs.readFileSync('log', 'utf8'), /\[CODE\] Warning: careful\nwhy/);
});

test('a worker may not change the process', async () => {
  for (const change of ['chdir("/")', 'umask(0)']) {
    const [error] = await once(new Worker(`process.${change}`, { eval: true }), 'error');
    assert.strictEqual(error.code, 'ERR_WORKER_UNSUPPORTED_OPERATION');
  }
});
