// Reports the tests of this process: to its parent if run() started it, and otherwise to
// the outputs. native offers those, results, coverage and loadedFiles.

const { inspect } = require('util');

const { marker, resultOf, Tally } = native.results;

function toParent() {
  // Tests may replace process.stdout.write.
  const write = process.stdout.write.bind(process.stdout);
  const send = (message) => write(`${marker}${JSON.stringify(message)}\n`);
  process.on('exit', () => send({ loadedFiles: native.loadedFiles() }));
  return { add: (result) => send({ result }), note: (note) => send({ note }), end() {} };
}

const hasParent = process.env.GONODE_TEST_PARENT === String(process.ppid);
const tally = hasParent ? toParent() : new Tally(native.outputs.emit);
let summarized = hasParent;

const wantsCoverage = !hasParent && native.flag('experimental-test-coverage').length > 0;
const summarizeCoverage = wantsCoverage && native.coverage.collectHere(native.coverage.fromFlags());

return {
  needsLoop: !hasParent && native.outputs.needLoop,
  report: (test) => tally.add(resultOf(test)),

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
