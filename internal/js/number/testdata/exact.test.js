// Results that a float can hold are exact, through Math and through the operator.
const assert = require('node:assert');

for (let k = 0; k <= 22; k++) {
  const power = Number(`1e${k}`);
  assert.strictEqual(Math.log10(power), k);
  assert.strictEqual(10 ** k, power);
  assert.strictEqual(Math.log2(2 ** -k), 0 - k);
}
for (let root = 1; root < 500; root++) {
  assert.strictEqual(Math.pow(root * root, 1.5), root * root * root);
  assert.strictEqual((root * root) ** 1.5, root * root * root);
  assert.strictEqual(Math.cbrt(root * root * root), root);
}
assert.strictEqual('100' ** { valueOf: () => 1.5 }, 1000);
assert.strictEqual(3n ** 3n, 27n);
assert.strictEqual(Math.sin(Math.PI), 1.2246467991473532e-16);
assert.strictEqual(Math.pow(-1, Infinity), NaN);
assert.strictEqual(Math.atan2(-0, 1), -0);

assert.strictEqual(new Number(0.5).toString({ valueOf: () => 2 }), '0.1');
assert.strictEqual((-Infinity).toString(2), '-Infinity');
assert.throws(() => (1).toString(37), RangeError);
assert.throws(() => Number.prototype.toString.call('1', 2), TypeError);
