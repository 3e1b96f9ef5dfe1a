// A wait that has been notified is answered, although nothing else keeps the loop alive.
const assert = require('node:assert');

const cells = new Int32Array(new SharedArrayBuffer(4));
let outcome;
Atomics.waitAsync(cells, 0, 0).value.then((value) => {
  outcome = value;
});
assert.strictEqual(Atomics.notify(cells, 0), 1);
process.on('exit', () => assert.strictEqual(outcome, 'ok'));

assert.throws(() => SharedArrayBuffer(4), TypeError);
class Derived extends SharedArrayBuffer {}
assert.ok(new Derived(8).slice(2) instanceof Derived);
