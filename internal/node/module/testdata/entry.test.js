const assert = require('assert');
const { run, write } = require('./project');

write({
  'unsettled.mjs': 'await new Promise(() => {});',
  'throws.js': '\n  throw new RangeError("boom");',
  'detected.js': 'import "node:os"; console.log(import.meta.main, typeof require);',
  'enum.ts': 'enum Colour { Red, Green }\nconsole.log(Colour.Green);',
  'first.cjs': 'console.log("required");',
  'second.mjs': 'await null; console.log("imported");',
  'mapped.js': `throw new Error("mapped");\n//# sourceMappingURL=mapped.js.map`,
  'mapped.js.map': { version: 3, sources: ['original.ts'], names: [], mappings: 'AAIA,MAAM,yBAAA' },
});

assert.strictEqual(run('unsettled.mjs').status, 13);
assert.strictEqual(run('detected').stdout, 'true undefined\n');
assert.strictEqual(run('-r', './first.cjs', '--import', './second.mjs', '-p', 'typeof fs').stdout, 'required\nimported\nobject\n');
assert.strictEqual(run('--input-type=module', '-e', 'console.log(await 1)').stdout, '1\n');
assert.match(run('--enable-source-maps', 'mapped.js').stderr, /original\.ts:5:7/);

const failed = run('throws.js');
assert.strictEqual(failed.status, 1);
assert.match(failed.stderr, /throws\.js:2\n {2}throw new RangeError\("boom"\);\n {2}\^\n\nRangeError: boom\n {4}at /);

const needsFlag = process.versions.gonode === undefined ? ['--experimental-transform-types'] : [];
assert.strictEqual(run(...needsFlag, 'enum.ts').stdout, '1\n');

// With a flag, import.meta.resolve takes the URL to start from.
const resolving = ['--input-type=module', '-e', 'console.log(import.meta.resolve("./b.js", "file:///elsewhere/a.js"))'];
assert.strictEqual(run('--experimental-import-meta-resolve', ...resolving).stdout, 'file:///elsewhere/b.js\n');
assert.doesNotMatch(run(...resolving).stdout, /elsewhere/);

// An excerpt shows the right line, whatever ends the lines, and nothing comes before it.
for (const ending of ['\n', '\r\n', '\r', '\u2028']) {
  write({ 'typo.js': `1;${ending}let x = ;`, 'throws.js': `1;${ending}throw new Error();` });
  assert.match(run('typo.js').stderr, /^\/.*typo\.js:2\nlet x = ;\n/);
  assert.match(run('throws.js').stderr, /throws\.js:2\nthrow new Error\(\);\n/);
}
