import assert from 'node:assert';
import fs from 'node:fs';
import { test } from 'node:test';

test('attributes change by path, by link and by descriptor', () => {
  const fd = fs.openSync('file', 'w+');
  fs.symlinkSync('file', 'link');
  fs.writevSync(fd, [Buffer.from('abc'), Buffer.from('def')]);
  fs.ftruncateSync(fd, 5);
  fs.fsyncSync(fd);
  fs.fdatasyncSync(fd);
  fs.fchmodSync(fd, '640');
  fs.futimesSync(fd, 1, 2);
  fs.lutimesSync('link', 3, new Date(4000));
  fs.fchownSync(fd, -1, -1);
  fs.chownSync('link', -1, -1);
  fs.lchownSync('link', -1, -1);

  const { size, mode, mtimeMs } = fs.statSync('link');
  assert.deepStrictEqual([size, mode & 0o777, mtimeMs, fs.lstatSync('link').mtimeMs], [5, 0o640, 2000, 4000]);
  const pieces = [Buffer.alloc(2), Buffer.alloc(3)];
  assert.deepStrictEqual([fs.readvSync(fd, pieces, 0), pieces.join()], [5, 'ab,cde']);
  assert.ok(fs.statfsSync('link', { bigint: true }).bsize > 0n);
});

test('names come and go', async () => {
  const temporary = await fs.promises.mkdtempDisposable('temporary-');
  assert.match(temporary.path, /^temporary-.{6}$/);
  const [first, second] = [`${temporary.path}/first`, `${temporary.path}/second`];
  fs.writeFileSync(first, 'content');
  fs.linkSync(first, second);
  assert.strictEqual(fs.statSync(first).nlink, 2);
  fs.unlinkSync(first);
  assert.strictEqual(await (await fs.openAsBlob(second)).text(), 'content');

  assert.throws(() => fs.rmdirSync(temporary.path), { code: 'ENOTEMPTY' });
  await temporary.remove();
  assert.throws(() => fs.watch(temporary.path), { code: 'ENOENT', syscall: 'watch' });
  fs.rmSync(`${temporary.path}/below`, { force: true, recursive: true });
});

test('a signal aborts the asynchronous forms', async () => {
  await assert.rejects(fs.promises.writeFile('never', '', { signal: AbortSignal.abort() }), { name: 'AbortError' });
  assert.ok(!fs.existsSync('never'));
  const controller = new AbortController();
  const reading = fs.promises.readFile(import.meta.filename, { signal: controller.signal });
  controller.abort();
  await assert.rejects(reading, { name: 'AbortError' });
});
