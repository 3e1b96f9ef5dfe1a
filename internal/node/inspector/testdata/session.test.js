const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const vm = require('node:vm');

// Gives each range of a script as its count and its text.
async function cover(options, code, run) {
  const session = new Session();
  session.connect();
  await session.post('Debugger.enable');
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', options);
  run(code, { filename: '/project/covered.js' });
  const { result } = await session.post('Profiler.takePreciseCoverage');
  await session.post('Profiler.stopPreciseCoverage');
  session.disconnect();
  const { functions } = result.find(({ url }) => url === 'file:///project/covered.js');
  return functions.flatMap(({ ranges }) => ranges.map(({ count, startOffset, endOffset }) => [count, code.slice(startOffset, endOffset)]));
}

// Each test has its own text, or V8 would reuse the compiled code.
const codeFor = (name) => `[0, 1, 1].map((x) => x ? 1 : 2); // ${name}`;
const runners = {
  'this context': vm.runInThisContext,
  'a new context': (text, options) => vm.runInNewContext(text, {}, options),
  'a function': (text, options) => vm.compileFunction(text, ['unused'], options)(),
};

for (const [name, run] of Object.entries(runners)) {
  test(`precise coverage of ${name}`, async () => {
    const code = codeFor(name);
    const ranges = await cover({ callCount: true, detailed: true }, code, run);
    assert.deepStrictEqual(ranges, [[1, code], [3, '(x) => x ? 1 : 2'], [2, '? 1'], [1, ': 2']]);
  });
}

test('coverage without counts or blocks', async () => {
  const other = codeFor('coarse');
  assert.deepStrictEqual(await cover({}, other, vm.runInThisContext), [[1, other], [1, '(x) => x ? 1 : 2']]);
});

test('a heap snapshot comes in chunks', async () => {
  const session = new inspector.Session();
  const chunks = [];
  session.connect();
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => chunks.push(params.chunk));
  await new Promise((resolve) => session.post('HeapProfiler.takeHeapSnapshot', resolve));
  session.disconnect();
  assert.ok(JSON.parse(chunks.join('')).snapshot.node_count > 0);
});

test('mistakes have their codes', async () => {
  const session = new Session();
  await assert.rejects(session.post('Profiler.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
  session.connect();
  assert.throws(() => session.connect(), { code: 'ERR_INSPECTOR_ALREADY_CONNECTED' });
  await assert.rejects(session.post('No.such'), { code: 'ERR_INSPECTOR_COMMAND', message: "Inspector error -32601: 'No.such' wasn't found" });
  await assert.rejects(session.post('Profiler.takePreciseCoverage'), { code: 'ERR_INSPECTOR_COMMAND' });
  session.disconnect();
});

test('a session needs permission', () => {
  const { stderr } = spawnSync(process.execPath, ['--permission', '-e', 'new inspector.Session().connect()'], { encoding: 'utf8' });
  assert.match(stderr, /ERR_ACCESS_DENIED/);
});
