const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');

let runs = 0;

// Runs a script with coverage, and gives the reports in the order of their names.
function cover(source, ...options) {
  const dir = path.resolve(`run${++runs}`);
  fs.writeFileSync(`${dir}.js`, source);
  const { stderr } = spawnSync(process.execPath, [...options, `${dir}.js`], { env: { ...process.env, NODE_V8_COVERAGE: dir }, encoding: 'utf8' });
  const names = fs.existsSync(dir) ? fs.readdirSync(dir).sort() : [];
  return { names, stderr, url: pathToFileURL(`${dir}.js`).href, reports: names.map((name) => JSON.parse(fs.readFileSync(path.join(dir, name)))) };
}

function functionsOf({ reports, url }, name) {
  const scripts = reports.flatMap(({ result }) => result.filter((script) => script.url === url));
  return scripts.flatMap(({ functions }) => functions.filter(({ functionName }) => functionName === name));
}

const callsOf = (run, name) => functionsOf(run, name).map(({ ranges }) => ranges[0].count);

test('a program sees no difference', () => {
  const run = (env) => spawnSync(process.execPath, [path.join(__dirname, 'covered/observant.js')], { env: { ...process.env, ...env }, encoding: 'utf8' });
  const plain = run({});
  assert.strictEqual(plain.status, 0);
  assert.strictEqual(run({ NODE_V8_COVERAGE: 'observant' }).stdout, plain.stdout);
});

for (const ending of ['', 'process.exit(1)', 'throw new Error()', 'process.kill(process.pid, "SIGTERM"); setInterval(() => {}, 1000)']) {
  test(`coverage is saved after: ${ending}`, () => {
    assert.deepStrictEqual(callsOf(cover(`function work() {} work(); work(); ${ending}`), 'work'), [2]);
  });
}

test('hot code goes on counting', () => {
  const [{ ranges }] = functionsOf(cover('function hot(i) { return i % 4 ? 1 : 2; } for (let i = 0; i < 1000; i++) hot(i);'), 'hot');
  assert.deepStrictEqual(ranges.map(({ count }) => count), [1000, 750, 250]);
});

test('offsets count UTF-16 units of the file, with its mark and its line ends', () => {
  const source = '\uFEFF// é😀\r\nfunction late() {}\r\n';
  const [{ ranges: [range] }] = functionsOf(cover(source), 'late');
  assert.strictEqual(source.slice(range.startOffset, range.endOffset), 'function late() {}');
});

test('takeCoverage saves and starts again', () => {
  const run = cover(`
    function work() {}
    work();
    require('v8').takeCoverage();
    for (const start = Date.now(); Date.now() < start + 5;); // Node names its files by the millisecond.
    work();
    work();`);
  assert.deepStrictEqual(callsOf(run, 'work'), [1, 2]);
});

test('nothing is saved after stopCoverage', () => {
  assert.deepStrictEqual(cover('require("v8").stopCoverage()').names, []);
});

test('a worker saves its own, even if the process ends first', () => {
  const run = cover(`
    const { Worker, isMainThread, parentPort } = require('worker_threads');
    function work() {}
    if (isMainThread) {
      new Worker(__filename).on('message', () => process.exit());
    } else {
      work();
      setInterval(() => {}, 1000);
      parentPort.postMessage('done');
    }`);
  assert.deepStrictEqual(callsOf(run, 'work').sort(), [0, 1]);
  assert.deepStrictEqual(run.names.map((name) => /^coverage-\d+-\d+-(\d+)\.json$/.exec(name)[1]).sort(), ['0', '1']);
});

test('a child saves its own, unless its environment has the variable', () => {
  const run = cover(`
    const spawn = (env) => require('child_process').spawnSync(process.execPath, [__filename, 'child'], { env });
    if (process.argv[2] !== 'child') {
      spawn({});
      spawn({ NODE_V8_COVERAGE: '' });
    }`);
  assert.strictEqual(run.names.length, 2);
});

test('a source map is saved with the lengths of the lines', () => {
  fs.writeFileSync('built.map', JSON.stringify({ version: 3, sources: ['a.ts'], sourceRoot: 'src/', names: [], mappings: 'AAAA' }));
  const { reports, url } = cover('"é😀";\n//# sourceMappingURL=built.map');
  const { lineLengths, data } = reports[0]['source-map-cache'][url];
  assert.deepStrictEqual(lineLengths, [6, 30]);
  assert.deepStrictEqual(data.sources, [pathToFileURL('src/a.ts').href]);

  const lost = cover('//# sourceMappingURL=lost.map');
  assert.deepStrictEqual(lost.reports[0]['source-map-cache'][lost.url], { lineLengths: [29], data: null, url: 'lost.map' });
});

test('TypeScript that names a map is still reported as it is', () => {
  const map = Buffer.from(JSON.stringify({ version: 3, sources: ['a.ts'], names: [], mappings: 'AAKA' })).toString('base64');
  fs.writeFileSync('mapped.cts', `let a: number; function late() {}\n//# sourceMappingURL=data:application/json;base64,${map}\n`);
  const { result } = cover('require("./mapped.cts")').reports[0];
  assert.deepStrictEqual(result.find(({ url }) => url.endsWith('mapped.cts')).functions[1].ranges, [{ startOffset: 15, endOffset: 33, count: 0 }]);
});

test('coverage needs the permission to write', () => {
  const run = cover('', '--permission', '--allow-fs-read=*');
  assert.deepStrictEqual(run.names, []);
  if (process.versions.gonode) assert.match(run.stderr, /Failed to write coverage.*FileSystemWrite/);
});
