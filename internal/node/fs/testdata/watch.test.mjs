// watch, recursive too, and watchFile.
import assert from 'node:assert';
import { on, once } from 'node:events';
import fs from 'node:fs';

fs.mkdirSync('flat');
const flat = fs.watch('flat');
fs.writeFileSync('flat/new', '');
assert.deepStrictEqual(await once(flat, 'change'), ['rename', 'new']);
flat.close();
await once(flat, 'close');

// The file is made before anything can be watching its directory.
fs.mkdirSync('tree');
const tree = fs.watch('tree', { recursive: true });
fs.mkdirSync('tree/a/b', { recursive: true });
fs.writeFileSync('tree/a/b/deep', '');
for await (const [, name] of on(tree, 'change')) {
  if (name === 'a/b/deep') break;
}
tree.close();

const controller = new AbortController();
const changes = fs.promises.watch('flat', { signal: controller.signal });
const first = changes.next();
fs.rmSync('flat/new');
assert.strictEqual((await first).value.filename, 'new');
const second = changes.next();
controller.abort();
await assert.rejects(second, { name: 'AbortError' });

const poller = fs.watchFile('later', { interval: 1 }, () => {});
const [missing] = await once(poller, 'change');
assert.strictEqual(missing.ino, 0);
fs.renameSync('tree', 'later');
const [current] = await once(poller, 'change');
assert.ok(current.isDirectory());
fs.unwatchFile('later');
