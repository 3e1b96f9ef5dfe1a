// spawn, exec and their sync forms.
import assert from 'node:assert';
import { exec, execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

const shell = spawn('sh', ['-c', 'cat; echo "$WORD" >&3; exit 3'], {
  env: { __proto__: { WORD: 'inherited' } }, stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
});
shell.stdin.end('input');
assert.deepStrictEqual(
  await Promise.all([text(shell.stdout), text(shell.stdio[3]), once(shell, 'close')]),
  ['input', 'inherited\n', [3, null]],
);

// One child's output is another's input, and that one's goes to a file.
const source = spawn('echo', ['two words; $HOME']);
const upper = spawn('tr', ['a-z', 'A-Z'], { stdio: [source.stdout, fs.openSync('out', 'w')] });
await once(upper, 'close');
source.stdout.destroy();
assert.strictEqual(fs.readFileSync('out', 'utf8'), 'TWO WORDS; $HOME\n');

assert.deepStrictEqual(await once(spawn('sleep', ['60'], { timeout: 1, killSignal: 'SIGKILL' }), 'exit'), [null, 'SIGKILL']);
await assert.rejects(once(spawn('./missing', ['x']), 'spawn'), { code: 'ENOENT', syscall: 'spawn ./missing', spawnargs: ['x'] });
await assert.rejects(once(spawn('sleep', ['60'], { signal: AbortSignal.abort() }), 'exit'), { name: 'AbortError' });
assert.throws(() => spawn('echo', ['a\0b']), { code: 'ERR_INVALID_ARG_VALUE' });

const run = promisify(exec);
assert.deepStrictEqual(await run('pwd; echo é >&2', { cwd: '/' }), { stdout: '/\n', stderr: 'é\n' });
await assert.rejects(run('echo why >&2; exit 2'), { code: 2, message: 'Command failed: echo why >&2; exit 2\nwhy\n' });
await assert.rejects(run('echo too long', { maxBuffer: 3 }), { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', stdout: 'too' });

// More than a pipe holds goes each way at once.
const large = Buffer.alloc(900_000, 'x');
assert.ok(execFileSync('cat', { input: large }).equals(large));
assert.strictEqual(spawnSync('sleep', ['60'], { timeout: 1 }).error.code, 'ETIMEDOUT');
assert.strictEqual(spawnSync('./missing').error.code, 'ENOENT');
assert.throws(() => execSync('echo partial; exit 4', { encoding: 'utf8' }), { status: 4, stdout: 'partial\n' });
