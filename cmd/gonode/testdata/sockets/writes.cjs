// Idle connections are read in the order in which they were written to.
require('./pairs.cjs')(2, ([a, b]) => {
  b.write('b');
  a.write('a');
});
