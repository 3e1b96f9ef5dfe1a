// Collects the coverage of a run of tests. native offers flag, and the functions of coverage.go.

const fs = require('fs');
const path = require('path');

const kinds = ['line', 'branch', 'function'];
const testFiles = '**/{test,test/**/*,test-*,*[._-]test}.{js,mjs,cjs,ts,mts,cts}';
const checkPercent = (value, name) => errors.checkInt(value, name, 0, 100);

// Returns undefined unless the command line asks for coverage.
function fromFlags() {
  if (native.flag('experimental-test-coverage').length === 0) return undefined;
  const threshold = (flag) => checkPercent(Math.trunc(native.flag(flag).at(-1) ?? 0), `--${flag}`);
  const exclude = native.flag('test-coverage-exclude');
  return {
    include: native.flag('test-coverage-include'),
    exclude: exclude.length > 0 ? exclude : [testFiles],
    thresholds: { line: threshold('test-coverage-lines'), branch: threshold('test-coverage-branches'), function: threshold('test-coverage-functions') },
  };
}

// The same, for the options of run().
function fromOptions(options) {
  function globs(key) {
    const { [key]: given = [] } = options;
    if (typeof given === 'string') return [given];
    return errors.checkArray(given, `options.${key}`).map((glob, i) => errors.checkString(glob, `options.${key}[${i}]`));
  }
  function threshold(kind) {
    const { [`${kind}Coverage`]: given = 0 } = options;
    return [kind, checkPercent(given, `options.${kind}Coverage`)];
  }
  const { coverage = false } = options;
  const settings = { include: globs('coverageIncludeGlobs'), exclude: globs('coverageExcludeGlobs'), thresholds: Object.fromEntries(kinds.map(threshold)) };
  return errors.checkBool(coverage, 'options.coverage') ? settings : undefined;
}

// The processes of a run save their reports in a directory of its own.
class Collection {
  directory = fs.mkdtempSync(path.join(require('os').tmpdir(), 'node-coverage-'));

  // The reports are also copied to keptIn, if there is one.
  constructor(settings, cwd, keptIn) {
    this.settings = settings;
    this.cwd = cwd;
    this.keptIn = keptIn;
  }

  summarize() {
    const { cwd, directory, keptIn, settings } = this;
    try {
      const reports = fs.readdirSync(directory).sort().map((name) => path.join(directory, name));
      const sourceMaps = native.flag('enable-source-maps').length > 0;
      const summary = native.summarizeCoverage(reports, { ...settings, cwd, sourceMaps });
      if (keptIn) fs.cpSync(directory, keptIn, { recursive: true });
      return { workingDirectory: cwd, ...summary, thresholds: settings.thresholds };
    } finally {
      this.discard();
    }
  }

  discard() {
    fs.rmSync(this.directory, { recursive: true, force: true });
  }
}

// Collects from this process and those that it starts. The result gives the summary.
function collectHere(settings) {
  const keptIn = process.env.NODE_V8_COVERAGE ?? '';
  const collection = new Collection(settings, process.cwd(), keptIn);
  native.saveCoverageIn(collection.directory);
  return () => {
    native.takeCoverage();
    native.saveCoverageIn(keptIn);
    return collection.summarize();
  };
}

// Returns a message for each threshold that is not met.
function shortfalls({ totals, thresholds }) {
  const percents = { line: totals.coveredLinePercent, branch: totals.coveredBranchPercent, function: totals.coveredFunctionPercent };
  return kinds
    .filter((kind) => percents[kind] < thresholds[kind])
    .map((kind) => `Error: ${percents[kind].toFixed(2)}% ${kind} coverage does not meet threshold of ${thresholds[kind]}%.`);
}

return { fromFlags, fromOptions, Collection, collectHere, shortfalls };
