const assert = require('node:assert');
const v8 = require('node:v8');
const vm = require('node:vm');

assert.deepStrictEqual(['plain', 'café', '日本'].map((text) => v8.isStringOneByteRepresentation(text)), [true, true, false]);

v8.setFlagsFromString('--expose_gc');
assert.strictEqual(vm.runInNewContext('typeof gc'), 'function');
assert.strictEqual(typeof gc, 'undefined');

v8.setFlagsFromString('--no-expose-gc');
assert.strictEqual(vm.runInNewContext('typeof gc'), 'undefined');
