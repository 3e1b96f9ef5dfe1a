// The pool keeps its place too: in the turn after a completion, it is first or absent.
const fs = require('node:fs');

require('./pairs.cjs')(3, ([a], [peer], note) => {
  peer.once('data', () => setImmediate(note, 'immediate'));
  fs.stat('.', () => {
    a.write('a');
    fs.stat('.', () => note('stat'));
  });
});
