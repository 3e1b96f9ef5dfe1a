// Prints results as Node's "spec" or "tap" reporter does. A file that --test started
// sends them to its parent instead, as marked lines of JSON. native offers flag.

const { inspect } = require('util');

const marker = '\x1egonode:test\x1e';
const hasParent = process.env.GONODE_TEST_PARENT === String(process.ppid);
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

// The plain data that is reported of a test.
function resultOf(test) {
  const { name, isSuite, failed, error, duration = 0 } = test;
  const reason = test.skip || test.todo;
  return {
    name,
    isSuite,
    failed,
    duration,
    outcome: outcomeOf(test),
    reason: typeof reason === 'string' ? reason : undefined,
    error: failed ? inspect(error?.code === 'ERR_TEST_FAILURE' ? error.message : error) : undefined,
    blamesChildren: error?.failureType === 'subtestsFailed',
    diagnostics: test.diagnostics.map(String),
    children: test.children.filter((child) => !child.omitted).map(resultOf),
  };
}

const directives = { skipped: 'SKIP', todo: 'TODO' };

const spec = {
  note: (depth, text) => print(depth, `ℹ ${text}`),
  output: (line) => print(0, line),

  title({ name, failed, outcome, duration, reason = directives[outcome] }) {
    const symbol = (failed && '✖') || (outcome === 'skipped' && '﹣') || '✔';
    return `${symbol} ${name} (${duration}ms)${reason ? ` # ${reason}` : ''}`;
  },

  result(result, depth) {
    if (result.children.length > 0) print(depth, `▶ ${result.name}`);
    for (const child of result.children) this.result(child, depth + 1);
    print(depth, this.title(result));
    for (const message of result.diagnostics) this.note(depth, message);
  },

  end(totals) {
    for (const total of totals) this.note(0, total);
    if (failures.length > 0) print(0, '\n✖ failing tests:');
    for (const result of failures) {
      print(0, `\n${this.title(result)}`);
      print(1, result.error);
    }
  },
};

const tap = {
  note: (depth, text) => print(2 * depth, text.replace(/^/gm, '# ')),
  output: (line) => tap.note(0, line),
  escape: (text) => text.replace(/[\\#]/g, '\\$&').replaceAll('\n', '\\n'),

  result(result, depth, number) {
    const { failed, outcome, reason, children } = result;
    const name = this.escape(result.name);
    const directive = directives[outcome] ? ` # ${directives[outcome]}${reason ? ` ${this.escape(reason)}` : ''}` : '';
    this.note(depth, `Subtest: ${name}`);
    children.forEach((child, i) => this.result(child, depth + 1, i + 1));
    if (children.length > 0) print(2 * depth + 2, `1..${children.length}`);
    print(2 * depth, `${failed ? 'not ok' : 'ok'} ${number} - ${name}${directive}`);
    print(2 * depth + 1, `---\nduration_ms: ${result.duration}\ntype: '${result.isSuite ? 'suite' : 'test'}'`);
    if (failed) print(2 * depth + 1, `error: |-\n${result.error.replace(/^/gm, '  ')}`);
    print(2 * depth + 1, '...');
    for (const message of result.diagnostics) this.note(depth, message);
  },

  end(totals) {
    print(0, `1..${shown}`);
    for (const total of totals) this.note(0, total);
  },
};

const style = native.flag('test-reporter').at(-1) === 'tap' ? tap : spec;
let shown = 0;
if (style === tap && !hasParent) print(0, 'TAP version 13');

function count(result) {
  result.children.forEach(count);
  counts[result.isSuite ? 'suites' : 'tests']++;
  if (!result.isSuite) counts[result.outcome]++;
  if (result.failed && !result.blamesChildren) failures.push(result);
}

function show(result) {
  count(result);
  style.result(result, 0, ++shown);
}

function report(test) {
  if (hasParent) write(`${marker}${JSON.stringify(resultOf(test))}\n`);
  else show(resultOf(test));
}

// Shows a line of a file's output, and returns the result in it, if any.
function relay(line) {
  const [text, json] = line.split(marker);
  if (text || !json) style.output(text);
  const result = json && JSON.parse(json);
  if (result) show(result);
  return result;
}

// An exception that no running test can be blamed for.
function reportStray(test, error) {
  const origin = test?.parent ? `Test "${test.name}" generated asynchronous activity after it ended` : 'Outside any test';
  style.note(0, `Error: ${origin}: ${inspect(error)}`);
}

function summarize() {
  const totals = { ...counts, duration_ms: Number(process.hrtime.bigint() - start) / 1e6 };
  if (!hasParent) style.end(Object.entries(totals).map((total) => total.join(' ')));
}

return { report, relay, reportStray, summarize };
