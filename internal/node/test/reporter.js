// Reports the tests of this process: to its parent if run() started it, and otherwise to
// the outputs. native offers those, flag, results, coverage and loadedFiles.

const { inspect } = require('util');

const { marker, resultOf, Tally } = native.results;

function toParent() {
  // Tests may replace process.stdout.write.
  const write = process.stdout.write.bind(process.stdout);
  const send = (message) => write(`${marker}${JSON.stringify(message)}\n`);
  process.on('exit', () => send({ loadedFiles: native.loadedFiles() }));
  return { add: (result) => send({ result }), note: (note) => send({ note }), send, end() {} };
}

// What the explorer hears as each test starts and ends, so that it can name one that never does.
function progressOf(test) {
  const { id, location, finished, failed, error, skip, todo } = test;
  const isOwn = error?.code === 'ERR_TEST_FAILURE';
  const explainedElsewhere = isOwn && ['subtestsFailed', 'cancelledByParent'].includes(error.failureType);
  const counts = !skip && !todo && !explainedElsewhere;
  const failure = counts && failed ? describeFailure(error) : undefined;
  return { id, parent: test.parent.id, name: test.context.fullName, ...location, isSuite: test.isSuite, finished, counts, failure };
}

function describeFailure(error) {
  if (!(error instanceof Error)) return inspect(error);
  return error.code === 'ERR_TEST_FAILURE' ? `${error.message}` : `${error.name}: ${error.message}`;
}

const hasParent = process.env.GONODE_TEST_PARENT === String(process.ppid);
const tally = hasParent ? toParent() : new Tally(native.outputs.emit);
let summarized = hasParent;

const wantsCoverage = !hasParent && native.flag('experimental-test-coverage').length > 0;
const summarizeCoverage = wantsCoverage && native.coverage.collectHere(native.coverage.fromFlags());

return {
  needsLoop: !hasParent && native.outputs.needLoop,
  report: (test) => tally.add(resultOf(test)),

  reportProgress(test) {
    if (hasParent) tally.send({ progress: progressOf(test) });
  },

  // An exception that no running test can be blamed for.
  reportStray(test, error) {
    const origin = test?.parent ? `Test "${test.name}" generated asynchronous activity after it ended` : 'Outside any test';
    tally.note(`Error: ${origin}: ${inspect(error)}`, 'error');
  },

  summarize() {
    if (summarized) return;
    summarized = true;
    tally.end(summarizeCoverage);
    native.outputs.end();
  },
};
