// A socket that the last poll reported keeps its place, ahead of one written to earlier.
require('./pairs.cjs')(3, ([a, b], [peer]) => {
  a.write('first');
  peer.once('data', () => {
    b.write('b');
    a.write('a');
  });
});
