// The runner behind --test. native offers patterns, flag and the reporter.

const fs = require('fs');
const path = require('path');
const { spawn } = require('child_process');
const { createInterface } = require('readline');

const extensions = '{js,mjs,cjs,ts,mts,cts}';
const usualPlaces = [`**/{test,test-*,*.test,*-test,*_test}.${extensions}`, `**/test/**/*.${extensions}`];

const isInstalled = (entry) => path.basename(entry.name ?? entry) === 'node_modules';
const glob = (patterns) => fs.globSync(patterns, { exclude: isInstalled });

function placesIn(directory) {
  const places = path.basename(directory) === 'test' ? [`**/*.${extensions}`] : usualPlaces;
  return places.map((place) => path.join(directory, place));
}

function filesOf(pattern) {
  const stats = fs.statSync(pattern, { throwIfNoEntry: false });
  if (stats?.isFile()) return [pattern];
  const found = glob(stats ? placesIn(pattern) : pattern);
  if (found.length === 0 && !/[*?[{(]/.test(pattern)) {
    console.error(`Could not find '${pattern}'`);
    process.exit(1);
  }
  return found;
}

const found = native.patterns.length > 0 ? native.patterns.flatMap(filesOf) : glob(usualPlaces);
const files = [...new Set(found.map((file) => path.relative('.', file)))].filter((file) => !fs.statSync(file).isDirectory()).sort();
const concurrency = Number(native.flag('test-concurrency').at(-1)) || Math.max(require('os').availableParallelism() - 1, 1);
const options = process.execArgv.filter((word) => !/^--(test|watch)$/.test(word));
const { reporter } = native;

// Files run side by side but report in order, so only the first of these is heard at once.
const runs = [];
let started = 0;

function hear(run, line) {
  if (run !== runs[0]) return run.held.push(line);
  const result = reporter.relay(line);
  run.reported ||= Boolean(result);
  run.failed ||= Boolean(result?.failed && result.outcome !== 'todo');
  return undefined;
}

// A file counts as a test itself if it has none, or if it failed in a way that none of them explains.
function conclude({ file, status, reported, failed, duration }) {
  if (status !== 0 || failed) process.exitCode = 1;
  if (status === 0 ? reported : failed) return;
  const error = errors.error('ERR_TEST_FAILURE', `test failed (${typeof status === 'number' ? 'exit code ' : ''}${status})`);
  reporter.report({ name: file, failed: status !== 0, error, duration, diagnostics: [], children: [] });
}

function startNext() {
  if (started === files.length) return;
  const run = { file: files[started++], held: [] };
  const start = performance.now();
  runs.push(run);
  const env = { ...process.env, NODE_TEST_CONTEXT: 'child', GONODE_TEST_PARENT: process.pid };
  run.child = spawn(process.execPath, [...options, path.resolve(run.file)], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const input of [run.child.stdout, run.child.stderr]) createInterface({ input }).on('line', (line) => hear(run, line));
  run.child.on('close', (code, signal) => {
    Object.assign(run, { status: signal ?? code, duration: Number((performance.now() - start).toFixed(6)) });
    while (runs[0]?.status !== undefined) {
      conclude(runs.shift());
      for (const line of runs[0]?.held ?? []) hear(runs[0], line);
    }
    startNext();
  });
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    for (const { child } of runs) child.kill();
    process.exit(1);
  });
}
process.on('exit', reporter.summarize);
for (let i = 0; i < Math.min(concurrency, files.length); i++) startNext();
