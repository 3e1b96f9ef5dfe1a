const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const files = {
  'src/sign.js': `function sign(x) {
  if (x > 0) {
    return 1;
  }
  if (x < 0) {
    return -1;
  }

  return 0;
}
/* node:coverage ignore next 3 */
function ignored() {
  return 3;
}
/* node:coverage disable */
function disabled() {}
/* node:coverage enable */
function unused() {
  return 4;
}
module.exports = sign;
`,
  'src/half.mts': `type Amount = number;

export function half(amount: Amount): Amount {
  if (amount < 0) {
    throw new RangeError('negative');
  }
  return amount / 2;
}
`,
  'src/original.txt': 'a header\nfunction used\nend\nfunction unused\n  body\nend\n',
  'built.js': `function used() {
}
function unused() {
  return 1;
}
used();
//# sourceMappingURL=built.map`,
  'built.map': JSON.stringify({ version: 3, sources: ['src/original.txt'], names: [], mappings: 'AACA;AACA;AACA;AACA;AACA;AAAA' }),
  'node_modules/dependency/index.js': 'exports.loaded = true;',
  'test/positive.js': 'require("node:test")("positive", () => { require("../src/sign")(1); require("dependency"); });',
  'test/negative.js': 'require("node:test")("negative", () => { require("../src/sign")(-1); });',
  'typed.mjs': 'import { test } from "node:test"; import { half } from "./src/half.mts"; test("half", () => { half(1); });',
  'mapped.js': 'require("node:test")("mapped", () => { require("./built"); });',
  'runner.js': `require('node:test').run({ files: ['test/positive.js'], coverage: true, coverageIncludeGlobs: 'src/*', lineCoverage: 99 })
    .on('test:coverage', ({ summary }) => console.log(JSON.stringify(summary))).resume();`,
};
for (const [name, content] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, content);
}

const run = (...options) => spawnSync(process.execPath, options, { encoding: 'utf8' });
const cover = (...options) => run('--experimental-test-coverage', ...options);
const rowsOf = ({ stdout }) => stdout.split('\n').filter((row) => row.includes('|')).map((row) => row.slice(2).trimEnd()).slice(1);
const namesOf = (result) => rowsOf(result).map((row) => row.split('|')[0].trim());

test('the table adds up all the processes', () => {
  const { stdout, status } = cover('--test');
  assert.strictEqual(status, 0);
  assert.strictEqual(stdout.slice(stdout.indexOf('ℹ start of')).replace(/ +$/gm, ''), `ℹ start of coverage report
ℹ ----------------------------------------------------------
ℹ file      | line % | branch % | funcs % | uncovered lines
ℹ ----------------------------------------------------------
ℹ src       |        |          |         |
ℹ  sign.js  |  76.19 |    66.67 |   75.00 | 8-9 18-20
ℹ ----------------------------------------------------------
ℹ all files |  76.19 |    66.67 |   75.00 |
ℹ ----------------------------------------------------------
ℹ end of coverage report
`);
});

test('a file that is run by itself reports too', () => {
  assert.strictEqual(rowsOf(cover('--test-reporter=tap', 'test/positive.js'))[1], ' sign.js  |  61.90 |    66.67 |   75.00 | 5-9 18-20');
});

test('lcov has lines, branches and functions of TypeScript', () => {
  const { stdout } = cover('--test', '--test-reporter=lcov', '--test-coverage-include=src/**', 'typed.mjs');
  assert.strictEqual(stdout.replaceAll('\n', ' '), 'TN: SF:src/half.mts FN:3,half FNDA:1,half FNF:1 FNH:1 BRDA:1,0,0,1 BRDA:3,1,0,1 BRDA:4,2,0,0 BRF:3 BRH:2 ' +
    'DA:1,1 DA:2,1 DA:3,1 DA:4,1 DA:5,0 DA:6,0 DA:7,1 DA:8,1 LH:6 LF:8 end_of_record ');
});

test('globs choose the files', () => {
  assert.deepStrictEqual(namesOf(cover('--test', '--test-coverage-exclude=src/**', 'test/positive.js')), ['test', 'positive.js', 'all files']);
  assert.deepStrictEqual(namesOf(cover('--test', '--test-coverage-include=**/index.js')), ['node_modules', 'dependency', 'index.js', 'all files']);
});

test('a threshold that is not met fails the run', () => {
  for (const start of [['--test'], []]) {
    const { stdout, status } = cover(...start, '--test-coverage-lines=60', '--test-coverage-functions=80', 'test/positive.js');
    assert.strictEqual(status, 1);
    assert.deepStrictEqual(stdout.match(/Error: .*/g), ['Error: 75.00% function coverage does not meet threshold of 80%.']);
  }
});

test('source maps are followed if they are enabled', { skip: !process.versions.gonode && 'Node needs a finer map' }, () => {
  const options = ['--test', '--test-coverage-exclude=mapped.js', 'mapped.js'];
  assert.match(rowsOf(cover(...options))[0], /^built.js .* 3-5$/);
  assert.match(rowsOf(cover('--enable-source-maps', ...options))[1], /^ original.txt .* 50.00 \| 4-6$/);
});

test('run() has the event', () => {
  const { files: [file], totals, thresholds, workingDirectory } = JSON.parse(run('runner.js').stdout);
  assert.deepStrictEqual([workingDirectory, file.path], [process.cwd(), path.resolve('src/sign.js')]);
  assert.deepStrictEqual(file.functions[0], { name: 'sign', count: 1, line: 1 });
  assert.deepStrictEqual([totals.coveredLineCount, totals.totalLineCount], [13, 21]);
  assert.deepStrictEqual(thresholds, { line: 99, branch: 0, function: 0 });
});
