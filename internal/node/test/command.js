// --test. native offers patterns, flag, files, coverage and outputs.

const { files, outputs } = native;
const cwd = process.cwd();

function findFiles() {
  try {
    return files.find(native.patterns, cwd);
  } catch (error) {
    console.error(error.message);
    return process.exit(1);
  }
}

const interrupted = new AbortController();
require('events').setMaxListeners(0, interrupted.signal);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    interrupted.abort();
    outputs.end();
    process.exit(1);
  });
}

const found = findFiles();

// replay-file holds the loop's options, which are for the process of the file that is replayed.
const replayed = native.flag('replay-file').length > 0;
if (replayed && found.length !== 1) {
  console.error(`gonode: --replay is for one test file, not ${found.length}`);
  process.exit(9);
}

const options = {
  cwd,
  env: process.env,
  execArgv: native.flag('replay-file'),
  argv: [],
  signal: interrupted.signal,
  watch: native.flag('watch').length > 0,
  concurrency: Number(native.flag('test-concurrency').at(-1)) || files.spareProcessors(),
  coverage: native.coverage.fromFlags(),
};

files.runFiles(found, options, (type, data) => {
  if (type === 'test:summary') process.exitCode = data.success ? 0 : 1;
  outputs.emit(type, data);
}).then(outputs.end);
