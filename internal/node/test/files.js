// Finds test files and runs each in its own process, for --test and run(). native offers results and coverage.

const fs = require('fs');
const path = require('path');
const { spawn } = require('child_process');
const { createInterface } = require('readline');

const { marker, resultOf, Tally } = native.results;

const extensions = '{js,mjs,cjs,ts,mts,cts}';
const usualPlaces = [`**/{test,test-*,*.test,*-test,*_test}.${extensions}`, `**/test/**/*.${extensions}`];
const watchInterval = 200;

const isInstalled = (entry) => path.basename(entry.name ?? entry) === 'node_modules';

function placesIn(directory) {
  const places = path.basename(directory) === 'test' ? [`**/*.${extensions}`] : usualPlaces;
  return places.map((place) => path.join(directory, place));
}

// Returns names relative to cwd. With no patterns it looks in the usual places.
function find(patterns, cwd) {
  const statsOf = (name) => fs.statSync(path.resolve(cwd, name), { throwIfNoEntry: false });
  const glob = (globs) => fs.globSync(globs, { cwd, exclude: isInstalled });
  function filesOf(pattern) {
    const stats = statsOf(pattern);
    if (stats?.isFile()) return [pattern];
    const found = glob(stats ? placesIn(pattern) : pattern);
    if (found.length === 0 && !/[*?[{(]/.test(pattern)) throw errors.error('ENOENT', `Could not find '${pattern}'`);
    return found;
  }
  const found = patterns.length > 0 ? patterns.flatMap(filesOf) : glob(usualPlaces);
  return [...new Set(found.map((file) => path.relative(cwd, path.resolve(cwd, file))))].filter((file) => !statsOf(file).isDirectory()).sort();
}

// This process's options, but for those that a test file must not get.
function inheritedOptions() {
  const takesValue = /^(--test-reporter(-destination)?|--eval|--print|--input-type|-e|-p|-pe)$/;
  return process.execArgv.filter((word, i, words) => {
    const [name] = word.split('=');
    return !['--test', '--watch', '--experimental-test-coverage'].includes(name) && !takesValue.test(name) && !takesValue.test(words[i - 1] ?? '');
  });
}

// One pass over some files. They run side by side but report in order.
class Batch {
  #runs = [];
  #coverage;
  loadedFiles = new Map();

  constructor(options, emit) {
    this.options = options;
    this.tally = new Tally(emit);
  }

  async run(files) {
    const { coverage, cwd, env } = this.options;
    if (coverage) this.#coverage = new native.coverage.Collection(coverage, cwd, env.NODE_V8_COVERAGE);
    const queue = [...files];
    const work = async () => {
      while (queue.length > 0) await this.#runFile(queue.shift());
    };
    await Promise.all(Array.from({ length: Math.min(this.options.concurrency, files.length) }, work));
    this.tally.end(coverage && (() => this.#coverage.summarize()));
  }

  async #runFile(name) {
    const { cwd, execArgv, argv, env, signal } = this.options;
    const run = { name, file: path.resolve(cwd, name), held: [] };
    const start = performance.now();
    this.#runs.push(run);
    const saving = this.#coverage && { NODE_V8_COVERAGE: this.#coverage.directory };
    const child = spawn(process.execPath, [...inheritedOptions(), ...execArgv, run.file, ...argv], {
      cwd, signal, env: { ...env, ...saving, NODE_TEST_CONTEXT: 'child', GONODE_TEST_PARENT: process.pid }, stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const stream of ['stdout', 'stderr']) createInterface({ input: child[stream] }).on('line', (line) => this.#hear(run, stream, line));
    child.on('error', (error) => { run.error = error; });
    run.status = await new Promise((resolve) => child.on('close', (code, killedBy) => resolve(killedBy ?? code)));
    run.duration = Number((performance.now() - start).toFixed(6));

    while (this.#runs[0]?.status !== undefined) {
      this.#conclude(this.#runs.shift());
      for (const [stream, line] of this.#runs[0]?.held ?? []) this.#hear(this.#runs[0], stream, line);
    }
  }

  #hear(run, stream, line) {
    if (run !== this.#runs[0]) {
      run.held.push([stream, line]);
      return;
    }
    const [text, json] = line.split(marker);
    if (text || !json) this.tally.emit(`test:${stream}`, { file: run.file, message: `${text}\n` });
    const { result, note, loadedFiles } = json ? JSON.parse(json) : {};
    if (note) this.tally.note(note, 'error');
    if (loadedFiles) this.loadedFiles.set(run.name, loadedFiles);
    if (!result) return;
    this.tally.add(result);
    run.reported = true;
    run.failed ||= Boolean(result.failure) && result.outcome !== 'todo';
  }

  // A file counts as a test itself if it has none, or if it failed in a way that none of them explains.
  #conclude({ name, file, status, reported, failed, duration, error }) {
    if (status === 0 ? reported : failed) return;
    const message = `test failed (${typeof status === 'number' ? 'exit code ' : ''}${status})`;
    this.tally.add(resultOf({
      name,
      duration,
      location: { line: 1, column: 1, file },
      failed: status !== 0,
      cancelled: error?.name === 'AbortError',
      error: error ?? Object.assign(errors.error('ERR_TEST_FAILURE', message), { failureType: 'testCodeFailure' }),
      diagnostics: [],
      children: [],
    }));
  }
}

// Runs the files, and again each that has loaded a file which changes, until the signal aborts.
async function watch(files, options, emit) {
  const { cwd, signal } = options;
  const watched = new Map();
  const stale = new Set(files);
  let wake;

  function follow(file, test) {
    if (!watched.has(file)) {
      const tests = new Set();
      const listener = () => {
        tests.forEach((each) => stale.add(each));
        wake?.();
      };
      fs.watchFile(file, { interval: watchInterval }, listener);
      watched.set(file, { tests, listener });
    }
    watched.get(file).tests.add(test);
  }

  signal?.addEventListener('abort', () => wake?.(), { once: true });
  for (const test of files) follow(path.resolve(cwd, test), test);
  while (!signal?.aborted) {
    const batch = new Batch(options, emit);
    await batch.run(files.filter((test) => stale.delete(test)));
    for (const [test, loaded] of batch.loadedFiles) {
      for (const file of loaded) if (!file.includes('/node_modules/')) follow(file, test);
    }
    emit('test:watch:drained');
    if (stale.size === 0 && !signal?.aborted) await new Promise((resolve) => { wake = resolve; });
    if (!signal?.aborted) emit('test:watch:restarted');
  }
  for (const [file, { listener }] of watched) fs.unwatchFile(file, listener);
}

function runFiles(files, options, emit) {
  return options.watch ? watch(files, options, emit) : new Batch(options, emit).run(files);
}

const spareProcessors = () => Math.max(require('os').availableParallelism() - 1, 1);

return { find, runFiles, spareProcessors };
