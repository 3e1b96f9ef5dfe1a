// A result is the plain data that is reported of a test. A file that run() started sends
// its results to its parent, as marked lines of JSON. A Tally turns them into events.

const { inspect } = require('util');

const marker = '\x1egonode:test\x1e';

function outcomeOf(test) {
  if (test.skip) return 'skipped';
  if (test.todo) return 'todo';
  if (test.cancelled) return 'cancelled';
  return test.failed ? 'failed' : 'passed';
}

function asJSON(value) {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

function flattenFailure(thrown) {
  const isOwn = thrown?.code === 'ERR_TEST_FAILURE';
  const failureType = isOwn ? thrown.failureType : 'testCodeFailure';
  const text = inspect(isOwn ? thrown.message : thrown);
  if (isOwn || !(thrown instanceof Error)) return { failureType, text, value: isOwn ? thrown.message : asJSON(thrown) };
  const properties = Object.fromEntries(Object.entries(thrown).map(([key, value]) => [key, asJSON(value)]));
  return { failureType, text, properties: { ...properties, name: `${thrown.name}`, message: `${thrown.message}`, stack: asJSON(thrown.stack) } };
}

// The text is what the test's own process printed of the failure.
function failureOf({ failureType, text, value, properties }) {
  const cause = properties ? Object.assign(new Error(), properties) : value;
  const error = Object.assign(errors.error('ERR_TEST_FAILURE', properties?.message ?? `${value}`), { failureType, cause });
  return Object.defineProperty(error, inspect.custom, { value: () => text });
}

function resultOf(test) {
  const { name, isSuite, failed, location, duration = 0 } = test;
  const reason = test.skip || test.todo;
  return {
    name,
    isSuite,
    location,
    duration,
    outcome: outcomeOf(test),
    reason: typeof reason === 'string' ? reason : undefined,
    expectFailure: test.expectation?.label,
    failure: failed ? flattenFailure(test.error) : undefined,
    diagnostics: test.diagnostics.map(String),
    children: test.children.filter((child) => !child.omitted).map(resultOf),
  };
}

class Tally {
  #counts = { tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0 };
  #start = process.hrtime.bigint();
  success = true;

  constructor(emit) {
    this.emit = emit;
  }

  add(result) {
    this.#announce(result, 0, ++this.#counts.topLevel);
  }

  note(message, level = 'info') {
    this.emit('test:diagnostic', { nesting: 0, message, level });
  }

  #announce({ name, isSuite, location, duration, outcome, reason, expectFailure, failure, diagnostics, children }, nesting, testNumber) {
    const type = isSuite ? 'suite' : 'test';
    const test = { name, nesting, ...location };
    this.emit('test:enqueue', { ...test, type });
    this.emit('test:dequeue', { ...test, type });
    this.emit('test:start', test);
    children.forEach((child, i) => this.#announce(child, nesting + 1, i + 1));
    if (children.length > 0) this.emit('test:plan', { nesting: nesting + 1, count: children.length, ...location });

    this.#counts[isSuite ? 'suites' : 'tests']++;
    if (!isSuite) this.#counts[outcome]++;
    if (failure && outcome !== 'todo') this.success = false;

    const ended = { ...test, testNumber, details: { duration_ms: duration, type } };
    if (failure) ended.details.error = failureOf(failure);
    if (outcome === 'skipped') ended.skip = reason ?? true;
    if (outcome === 'todo') ended.todo = reason ?? true;
    if (expectFailure && !ended.skip && !ended.todo) ended.expectFailure = expectFailure;
    this.emit('test:complete', { ...ended, details: { ...ended.details, passed: !failure } });
    this.emit(failure ? 'test:fail' : 'test:pass', ended);
    for (const message of diagnostics) this.emit('test:diagnostic', { nesting, message, level: 'info', ...location });
  }

  // summarizeCoverage, if given, returns the summary of the run's coverage.
  end(summarizeCoverage) {
    const counts = this.#counts;
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
    const duration = Number(process.hrtime.bigint() - this.#start) / 1e6;
    this.emit('test:plan', { nesting: 0, count: counts.topLevel });
    for (const total of Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, duration_ms: duration })) {
      this.note(total.join(' '));
    }
    if (summarizeCoverage) this.#reportCoverage(summarizeCoverage);
    this.emit('test:summary', { success: this.success, counts, duration_ms: duration, file: undefined });
  }

  #failRun() {
    this.success = false;
    process.exitCode = 1;
  }

  #reportCoverage(summarize) {
    let summary;
    try {
      summary = summarize();
    } catch (error) {
      this.#failRun();
      this.note(`Warning: Could not report code coverage. ${error}`, 'warn');
      return;
    }
    for (const message of native.coverage.shortfalls(summary)) {
      this.#failRun();
      this.note(message, 'error');
    }
    this.emit('test:coverage', { nesting: 0, summary });
  }
}

return { marker, resultOf, Tally };
