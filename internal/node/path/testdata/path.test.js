// The expected output is Node's.
const { posix, win32 } = require('node:path');

process.cwd = () => '/work/dir';
const show = (...values) => console.log(JSON.stringify(values));
const common = ['', '.', '/', '//a', 'a/../../b/', '/a/./b//c.tar.gz', '.hidden', 'a/..'];
const windows = ['C:', 'C:a', 'C:\\a\\..\\..\\b.txt', '\\\\server\\share', '//server/share/a/', '\\\\?\\C:\\a', 'a/C:', 'CON:x'];

for (const [path, inputs] of [[posix, common], [win32, [...common, ...windows]]]) {
  for (const input of inputs) {
    show(input, path.normalize(input), path.isAbsolute(input), path.dirname(input), path.basename(input, '.gz'),
      path.extname(input), path.parse(input), path.format(path.parse(input)), path.join(input, '', 'x'),
      path.resolve(input, 'x'), path.relative(input, '/work/other'), path.toNamespacedPath(input));
  }
}
show(posix.format({ dir: 'a', name: 'b', ext: 'c' }), posix.matchesGlob('a/b/c.js', '**/*.{js,ts}'), win32.matchesGlob('a\\b', 'a/c*'));
