// Node's modules use the built-ins that the program started with, even those that they have not needed yet.
const assert = require('node:assert');
const util = require('node:util');

const original = { Map, Set, RangeError };
Object.assign(globalThis, { Map: class {}, Set: class {}, RangeError: class {} });

assert.throws(() => Buffer.alloc(-1), original.RangeError);
const copy = structuredClone([new original.Map([[1, 2]]), new original.Set([3])]);
assert.ok(copy[0] instanceof original.Map && copy[1] instanceof original.Set);
assert.strictEqual(util.inspect(copy), '[ Map(1) { 1 => 2 }, Set(1) { 3 } ]');
