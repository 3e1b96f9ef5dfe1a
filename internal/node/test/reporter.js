// Prints results in the form of Node's "spec" reporter.

const { inspect } = require('util');

const counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
const failures = [];
const start = process.hrtime.bigint();

// Tests may replace process.stdout.write.
const write = process.stdout.write.bind(process.stdout);
const print = (depth, text) => write(`${text.replace(/^/gm, '  '.repeat(depth))}\n`);

function outcomeOf(test) {
  if (test.skip) return 'skipped';
  if (test.todo) return 'todo';
  if (test.cancelled) return 'cancelled';
  return test.failed ? 'fail' : 'pass';
}

function titleOf(test) {
  const reason = test.skip || test.todo;
  const note = typeof reason === 'string' ? reason : (test.skip && 'SKIP') || 'TODO';
  const symbol = (test.failed && '✖') || (test.skip && '﹣') || '✔';
  return `${symbol} ${test.name} (${test.duration ?? 0}ms)${reason ? ` # ${note}` : ''}`;
}

function report(test) {
  if (test.children.length > 0) print(test.depth, `▶ ${test.name}`);
  test.children.forEach(report);
  print(test.depth, titleOf(test));
  for (const message of test.diagnostics) print(test.depth, `ℹ ${message}`);

  counts[test.isSuite ? 'suites' : 'tests']++;
  if (!test.isSuite) counts[outcomeOf(test)]++;
  if (test.failed && test.error?.failureType !== 'subtestsFailed') failures.push(test);
}

// An exception that no running test can be blamed for.
function reportStray(test, error) {
  const origin = test?.parent ? `Test "${test.name}" generated asynchronous activity after it ended` : 'Outside any test';
  print(0, `ℹ Error: ${origin}: ${inspect(error)}`);
}

function summarize() {
  for (const [name, count] of Object.entries(counts)) print(0, `ℹ ${name} ${count}`);
  print(0, `ℹ duration_ms ${Number(process.hrtime.bigint() - start) / 1e6}`);
  if (failures.length > 0) print(0, '\n✖ failing tests:');
  for (const test of failures) {
    print(0, `\n${titleOf(test)}`);
    print(1, inspect(test.error?.code === 'ERR_TEST_FAILURE' ? test.error.message : test.error));
  }
}

return { report, reportStray, summarize };
