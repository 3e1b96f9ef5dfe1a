// cp and glob.
import assert from 'node:assert';
import fs from 'node:fs';

fs.mkdirSync('src/lib/.cache', { recursive: true });
for (const name of ['a.js', 'a.md', 'lib/b.js', 'lib/.cache/c.js']) fs.writeFileSync(`src/${name}`, name);
fs.symlinkSync('a.js', 'src/link');

const found = (pattern, options) => fs.globSync(pattern, options).sort();
assert.deepStrictEqual(found('src/**/*.js'), ['src/a.js', 'src/lib/b.js']);
assert.deepStrictEqual(found(['*.{md,txt}', 'lib/.*/*'], { cwd: 'src' }), ['a.md', 'lib/.cache/c.js']);
assert.deepStrictEqual(found('**/*.js', { exclude: ['src/lib'] }), ['src/a.js']);
assert.deepStrictEqual(found('**/*.js', { exclude: (name) => name === 'lib' }), ['src/a.js']);
assert.deepStrictEqual(await Array.fromAsync(fs.promises.glob('src/!(a*|link)')), ['src/lib']);

// More copies than there are workers, each with a filter that needs a worker.
const filter = async (path) => (await fs.promises.lstat(path)).isDirectory() || !path.endsWith('.md');
const copies = ['1', '2', '3', '4', '5', '6'];
await Promise.all(copies.map((name) => fs.promises.cp('src', name, { recursive: true, verbatimSymlinks: true, filter })));
assert.deepStrictEqual(found('6/**'), ['6', '6/a.js', '6/lib', '6/lib/b.js', '6/link']);
assert.strictEqual(fs.readlinkSync('6/link'), 'a.js');

const refuse = () => { throw new Error('from the filter'); };
await assert.rejects(fs.promises.cp('src', 'x', { recursive: true, filter: refuse }), /from the filter/);
await assert.rejects(fs.promises.cp('src', 'src/lib/self', { recursive: true }), { code: 'ERR_FS_CP_EINVAL' });
assert.throws(() => fs.cpSync('src', 'x'), { code: 'ERR_FS_EISDIR' });
assert.throws(() => fs.cpSync('src/a.js', 'src/a.md', { force: false, errorOnExist: true }), { code: 'ERR_FS_CP_EEXIST' });
