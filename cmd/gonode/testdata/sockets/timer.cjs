// A timer can fall due at any turn of an exchange, but cannot reorder it.
require('./pairs.cjs')(3, ([a, b], [peer], note) => {
  setTimeout(note, 10, 'timer');
  a.write('a');
  peer.once('data', () => b.write('b'));
});
