// process.stdin on a pipe, a file and nothing at all.
import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

const cat = (options) => execFileSync(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)'], options).toString();
fs.writeFileSync('file', 'from a file');
assert.strictEqual(cat({ input: 'from a pipe' }), 'from a pipe');
assert.strictEqual(cat({ stdio: [fs.openSync('file')] }), 'from a file');
assert.strictEqual(cat({ stdio: ['ignore'] }), '');

// Pausing lets the process end, although its input is still open.
const child = spawn(process.execPath, ['-e', 'process.stdin.once("data", () => setImmediate(() => process.stdin.pause()))']);
child.stdin.write('x');
assert.deepStrictEqual(await once(child, 'exit'), [0, null]);
