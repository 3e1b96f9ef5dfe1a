// How a process meets its output's reader, its signals and its working directory.
const assert = require('node:assert');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

// The shell runs setUp, and then the script with the given redirection.
function start(t, script, { setUp = ':', redirection = '' } = {}) {
  const child = spawn('sh', ['-c', `ulimit -c 0; ${setUp}; exec "$0" -e "$1" ${redirection}`, process.execPath, script]);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

const LINES = 20_000;
const numbered = Array.from({ length: LINES }, (_, index) => `${index}`.padEnd(99) + '\n').join('');

for (const print of ['console.log(line)', 'process.stdout.write(`${line}\\n`)']) {
  const flood = `for (let i = 0; i < ${LINES}; i++) { const line = String(i).padEnd(99); ${print} }`;

  test(`timers run while nobody reads ${print}, and nothing is lost`, async (t) => {
    const child = start(t, `${flood}; setTimeout(() => console.error('alive'), 1)`);
    await once(child.stderr, 'data');
    assert.ok(await text(child.stdout) === numbered);
  });

  test(`a stalled reader of ${print} does not prevent an exit`, async (t) => {
    assert.deepStrictEqual(await once(start(t, `${flood}; process.exit(3)`), 'exit'), [3, null]);
  });

  test(`${print} reaches a reader despite process.exit`, { skip: !process.versions.gonode && 'Node drops it' }, async (t) => {
    assert.ok(await text(start(t, `${flood}; process.exit()`).stdout) === numbered);
  });
}

test('a stalled reader does not keep a failed script alive', async (t) => {
  const child = start(t, 'console.log("x".repeat(4e6)); throw new Error()', { redirection: '2>&1' });
  assert.deepStrictEqual(await once(child, 'exit'), [1, null]);
});

test('a pipe is a socket with back-pressure, and a file is synchronous', async (t) => {
  const script = `
    const room = process.stdout.write('x'.repeat(4e6));
    console.error(process.stdout instanceof net.Socket, process.stdout.writableLength);
    if (!room) process.stdout.once('drain', () => console.error('drain'));`;
  const piped = start(t, script);
  assert.strictEqual(`${await once(piped.stderr, 'readable').then(() => piped.stderr.read())}`, 'true 4000000\n');
  assert.deepStrictEqual([(await text(piped.stdout)).length, await text(piped.stderr)], [4e6, 'drain\n']);
  assert.match(await text(start(t, script, { redirection: '> output' }).stderr), /^false 0\n/);
});

test('a reader that leaves is an error of the stream', async (t) => {
  const child = start(t, `
    process.stdout.on('error', ({ code }) => console.error(code)).write('x'.repeat(4e6));
    console.error('written');`);
  await once(child.stderr, 'readable');
  child.stdout.destroy();
  assert.match(await text(child.stderr), /EPIPE|ECONNRESET/);
});

async function fate(t, script, signal, options) {
  const child = start(t, `${script}; setInterval(() => {}, 1000); console.log('up')`, options);
  await once(child.stdout, 'data');
  child.kill(signal);
  const [[code, cause], complaint] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
  assert.strictEqual(complaint, '');
  return cause ?? code;
}

for (const signal of ['SIGUSR2', 'SIGALRM', 'SIGQUIT', 'SIGABRT', 'SIGTERM']) {
  test(`${signal} ends a process unless it listens`, async (t) => {
    assert.strictEqual(await fate(t, '', signal), signal);
    assert.strictEqual(await fate(t, `process.once('${signal}', () => setTimeout(process.exit, 20, 5))`, signal), 5);
    assert.strictEqual(await fate(t, `process.once('${signal}', () => process.kill(process.pid, '${signal}'))`, signal), signal);
  });
}

test('what the parent ignored is ignored neither here nor in a child', async (t) => {
  const options = { setUp: 'trap "" INT HUP' };
  assert.strictEqual(await fate(t, '', 'SIGINT', options), 'SIGINT');
  const child = start(t, `console.log(child_process.spawnSync('sh', ['-c', 'kill -HUP $$']).signal)`, options);
  assert.strictEqual(await text(child.stdout), 'SIGHUP\n');
});

test('the working directory is the real one, whatever the shell calls it', () => {
  fs.mkdirSync('releases/1', { recursive: true });
  fs.symlinkSync('releases/1', 'current');
  fs.writeFileSync('releases/main.js', 'console.log(process.cwd(), process.argv[1] === __filename)');
  const printed = execFileSync('sh', ['-c', 'cd current && exec "$0" ../main.js', process.execPath], { encoding: 'utf8' });
  assert.strictEqual(printed, `${fs.realpathSync('releases/1')} true\n`);

  process.chdir('current/..');
  assert.match(process.cwd(), /releases$/);
});
