// run(), which gives the results of test files as a stream of events. native offers files and coverage.

const { Readable } = require('stream');

const { find, runFiles, spareProcessors } = native.files;

function patternOptions(flag, name, patterns = []) {
  return [patterns].flat().map((pattern, i) => {
    if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) throw errors.invalidArgType(`options.${name}[${i}]`, pattern, 'string', 'RegExp');
    return `--${flag}=${pattern}`;
  });
}

// The command line that passes the options on to each file.
function flagsOf({ execArgv = [], testNamePatterns, testSkipPatterns, only = false, forceExit = false, timeout = Infinity }) {
  return [
    ...patternOptions('test-name-pattern', 'testNamePatterns', testNamePatterns),
    ...patternOptions('test-skip-pattern', 'testSkipPatterns', testSkipPatterns),
    ...(errors.checkBool(only, 'options.only') ? ['--test-only'] : []),
    ...(errors.checkBool(forceExit, 'options.forceExit') ? ['--test-force-exit'] : []),
    ...(timeout === Infinity ? [] : [`--test-timeout=${errors.checkInt(timeout, 'options.timeout', 0, 2 ** 31 - 1)}`]),
    ...errors.checkArray(execArgv, 'options.execArgv'),
  ];
}

function filesOf({ files, globPatterns = [], shard }, cwd) {
  errors.checkArray(globPatterns, 'options.globPatterns');
  if (files && globPatterns.length > 0) {
    throw errors.invalidArgValue('options.globPatterns', globPatterns, "is not supported when specifying 'options.files'");
  }
  const all = files === undefined ? find(globPatterns, cwd) : errors.checkArray(files, 'options.files');
  if (shard === undefined) return all;
  const total = errors.checkInt(errors.checkObject(shard, 'options.shard').total, 'options.shard.total', 1);
  const index = errors.checkInt(shard.index, 'options.shard.index', 1, total);
  return all.filter((file, i) => i % total === index - 1);
}

function concurrencyOf({ concurrency = false }) {
  if (typeof concurrency === 'boolean') return concurrency ? spareProcessors() : 1;
  return errors.checkInt(concurrency, 'options.concurrency', 1);
}

return function run(options = {}) {
  const { cwd = process.cwd(), argv = [], env = process.env, watch = false, isolation = 'process', setup, signal } = errors.checkObject(options, 'options');
  if (errors.checkOneOf(isolation, 'options.isolation', ['process', 'none']) === 'none') throw errors.unsupported("run() with isolation: 'none'");
  if (setup !== undefined) errors.checkFunc(setup, 'options.setup');
  const settings = {
    cwd: errors.checkString(cwd, 'options.cwd'),
    argv: errors.checkArray(argv, 'options.argv'),
    env: errors.checkObject(env, 'options.env'),
    watch: errors.checkBool(watch, 'options.watch'),
    signal: errors.checkSignal(signal, 'options.signal'),
    execArgv: flagsOf(options),
    concurrency: concurrencyOf(options),
    coverage: native.coverage.fromOptions(options),
  };
  const files = filesOf(options, cwd);

  const events = new Readable({ objectMode: true, read() {} });
  const emit = (type, data) => {
    events.emit(type, data);
    events.push({ type, data });
  };
  Promise.resolve(setup?.(events))
    .then(() => runFiles(files, settings, emit))
    .then(() => events.push(null), (error) => events.destroy(error));
  return events;
};
