// Descriptors, FileHandle and Dir.
import assert from 'node:assert';
import fs from 'node:fs';
import { open, opendir, readFile, writeFile } from 'node:fs/promises';

const fd = fs.openSync('file', 'w+');
assert.strictEqual(fs.writeSync(fd, 'abc'), 3);
assert.strictEqual(fs.writevSync(fd, [Buffer.from('de'), new Uint8Array([102])]), 3);
assert.strictEqual(fs.writeSync(fd, Buffer.from('-X-'), { offset: 1, length: 1, position: 0 }), 1);
const target = Buffer.alloc(4, '.');
assert.strictEqual(fs.readSync(fd, target, 1, 2, 0n), 2);
assert.strictEqual(String(target), '.Xb.');
assert.throws(() => fs.readSync(fd, target, 3, 2), { code: 'ERR_OUT_OF_RANGE' });
fs.closeSync(fd);
assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });

// Closing waits for the operations in flight, and refuses later ones.
const handle = await open('file');
const reading = handle.read({ length: 3, position: 3 });
await handle.close();
const { bytesRead, buffer } = await reading;
assert.strictEqual(buffer.toString('utf8', 0, bytesRead), 'def');
assert.strictEqual(handle.fd, -1);
await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });

await writeFile('pieces', (async function* () { yield 'a'; yield Buffer.from('b'); })());
assert.strictEqual(await readFile('pieces', 'utf8'), 'ab');
await assert.rejects(readFile('pieces', { signal: AbortSignal.abort('why') }), { name: 'AbortError', cause: 'why' });

fs.mkdirSync('dir/inner', { recursive: true });
for (let i = 0; i < 5; i++) fs.writeFileSync(`dir/inner/${i}`, '');
const dir = await opendir('dir', { recursive: true, bufferSize: 2 });
const seen = [];
for await (const entry of dir) seen.push(`${entry.parentPath}/${entry.name}`);
assert.deepStrictEqual(seen.sort(), ['dir/inner', ...[0, 1, 2, 3, 4].map((i) => `dir/inner/${i}`)]);
assert.throws(() => dir.readSync(), { code: 'ERR_DIR_CLOSED' });
