// A sample of the comparison with Node, whose results are in comparison.out.
const { cases } = require('./comparison.js');

// docs/intl.md lists these.
const knownDifferences = /^(collatorResolved|\w+Resolved\tnb-NO|number\w*\ttr-TR\tcurrency|number\w*\t\S+\tarab\t)/;

let count = 0;
for (const run of cases()) {
  if (count++ % 151 !== 0) continue;
  const line = run();
  if (!knownDifferences.test(line)) console.log(line);
}
