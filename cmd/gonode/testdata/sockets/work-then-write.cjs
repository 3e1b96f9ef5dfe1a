// Pool work may complete before, between or after the writes that follow it.
require('./pairs.cjs')(3, ([a, b], peers, note) => {
  require('node:fs').stat('.', () => note('stat'));
  a.write('a');
  b.write('b');
});
