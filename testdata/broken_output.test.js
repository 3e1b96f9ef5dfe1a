// What a script sees when the reader of its output has gone, as with `| head`.
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

const outputs = {
  socket: (args) => spawn(process.execPath, args),
  pipe: (args) => spawn('sh', ['-c', 'rm -f fifo; mkfifo fifo; true <fifo & exec >fifo; wait; exec "$@"', 'sh', process.execPath, ...args]),
};

for (const [kind, start] of Object.entries(outputs)) {
  async function run(script) {
    const child = start(['-e', `process.stdin.resume().on('end', () => { ${script} })`]);
    await once(child.stdout.destroy(), 'close');
    child.stdin.end();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    return { stderr, code };
  }

  test(`a listener hears of a broken ${kind}`, async () => {
    const result = await run('process.stdout.on("error", (e) => console.error(e.code, e.syscall)).write("a")');
    assert.deepStrictEqual(result, { stderr: 'EPIPE write\n', code: 0 });
  });

  test(`without one, a broken ${kind} ends a script that would write for ever`, async () => {
    for (const write of ['process.stdout.write("a")', 'console.log("a")', 'require("fs").writeSync(1, "a")']) {
      const { stderr, code } = await run(`setInterval(() => ${write}, 1)`);
      assert.match(stderr, /EPIPE/);
      assert.strictEqual(code, 1);
    }
  });

  test(`the console ignores one failure on a broken ${kind}`, async () => {
    assert.deepStrictEqual(await run('console.log("a")'), { stderr: '', code: 0 });
  });
}
