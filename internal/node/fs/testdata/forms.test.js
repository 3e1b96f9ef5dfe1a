// Every operation gives the same answers in its sync, callback and promise forms.
const assert = require('node:assert');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { mustCall } = require('../../../../testdata/must_call.js');

const forms = {
  sync: async (name, ...args) => fs[`${name}Sync`](...args),
  callback: async (name, ...args) => promisify(fs[name])(...args),
  promise: (name, ...args) => fs.promises[name](...args),
};

async function exercise(root, call) {
  assert.strictEqual(await call('mkdir', `${root}/a/b`, { recursive: true }), root);
  assert.strictEqual(await call('mkdir', `${root}/a`, { recursive: true }), undefined);

  const file = `${root}/a/file`;
  await call('writeFile', file, 'hé', { mode: 0o600 });
  await call('appendFile', file, '6c6c6f', 'hex');
  assert.strictEqual(await call('readFile', file, 'utf8'), 'héllo');
  assert.deepStrictEqual(await call('readFile', Buffer.from(file)), Buffer.from('héllo'));

  await call('truncate', file, 3);
  await call('utimes', file, 1, new Date(2500));
  const stats = await call('stat', file);
  assert.deepStrictEqual([stats.size, stats.mode & 0o777, stats.isFile()], [3, 0o600, true]);
  assert.deepStrictEqual(stats.mtime, new Date(2500));
  assert.strictEqual((await call('stat', file, { bigint: true })).mtimeNs, 2_500_000_000n);

  await call('symlink', 'a/file', `${root}/link`);
  assert.strictEqual(await call('readlink', `${root}/link`), 'a/file');
  assert.strictEqual(await call('realpath', `${root}/link`), `${process.cwd()}/${file}`);
  assert.ok((await call('lstat', `${root}/link`)).isSymbolicLink());

  await call('copyFile', file, `${root}/copy`);
  await call('rename', `${root}/copy`, `${root}/a/b/moved`);
  const tree = await call('readdir', root, { recursive: true });
  assert.deepStrictEqual(tree.sort(), ['a', 'a/b', 'a/b/moved', 'a/file', 'link']);
  const [entry] = await call('readdir', `${root}/a/b`, { withFileTypes: true });
  assert.deepStrictEqual([entry.name, entry.parentPath, entry.isFile()], ['moved', `${root}/a/b`, true]);

  await assert.rejects(call('rename', 'none', 'other'), {
    message: "ENOENT: no such file or directory, rename 'none' -> 'other'",
    code: 'ENOENT', errno: -2, syscall: 'rename', path: 'none', dest: 'other',
  });
  await assert.rejects(call('stat', ''), { message: "ENOENT: no such file or directory, stat ''", path: '' });
  await assert.rejects(call('writeFile', file, '', { flag: 'wx' }), { code: 'EEXIST' });
  await assert.rejects(call('readFile', root), { code: 'EISDIR' });
  await assert.rejects(call('readFile', 'a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
  await assert.rejects(call('chmod', file, '9'), { code: 'ERR_INVALID_ARG_VALUE' });
  await assert.rejects(call('rm', root), { code: 'ERR_FS_EISDIR' });
  if (fs.existsSync('/dev/full')) await assert.rejects(call('writeFile', '/dev/full', 'x'), { code: 'ENOSPC' });

  await call('rm', root, { recursive: true });
  await call('rm', root, { force: true });
  assert.strictEqual(fs.existsSync(root), false);
}

Promise.all(Object.entries(forms).map(([name, call]) => exercise(name, call))).then(mustCall());
