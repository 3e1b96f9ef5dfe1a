// Pool work cannot complete before a write that preceded it.
require('./pairs.cjs')(2, ([a], peers, note) => {
  a.write('a');
  require('node:fs').stat('.', () => note('stat'));
});
