const assert = require('node:assert');
const { inspect } = require('node:util');

const AsyncFunction = (async () => {}).constructor;
const makers = [
  () => ({ async run() {} }).run,
  () => class { async run() {} }.prototype.run,
  () => class { static async run() {} }.run,
];

// Each question is the first that its method is asked.
for (const make of makers) {
  assert.strictEqual(make().constructor, AsyncFunction);
  assert.strictEqual(Object.freeze(make()).constructor, AsyncFunction);
  assert.strictEqual(make().bind().constructor, AsyncFunction);
  assert.strictEqual(make()[Symbol.toStringTag], 'AsyncFunction');
  assert.strictEqual(Object.prototype.toString.call(make()), '[object AsyncFunction]');
  assert.strictEqual(Object.getPrototypeOf(make()), AsyncFunction.prototype);
  assert(make() instanceof AsyncFunction);
  assert.strictEqual(inspect(make()), '[AsyncFunction: run]');
}

// Other functions are as they were.
function plain() {}
assert.strictEqual(plain.constructor, Function);
assert.strictEqual(Object.prototype.toString.call(plain), '[object Function]');
assert.deepStrictEqual(Object.getOwnPropertyDescriptor(Function.prototype, 'constructor'), {
  value: Function,
  writable: true,
  enumerable: false,
  configurable: true,
});
plain.constructor = 1;
plain[Symbol.toStringTag] = 'Tagged';
assert.strictEqual(plain.constructor, 1);
assert.strictEqual(Object.prototype.toString.call(plain), '[object Tagged]');
assert.strictEqual(assert.constructor, Function);
