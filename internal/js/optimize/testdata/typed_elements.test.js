// Hot reads and writes of typed arrays agree with Reflect's, which no shortcut recognises.
const assert = require('node:assert');

const classes = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array];
const values = [0, -0, 1, -1, 127, 128, 255, 256, 2.5, 3.5, 65537, 2 ** 24 + 1, 2 ** 31, 2 ** 32 + 5, -(2 ** 53), NaN, '7', null, { valueOf: () => 9 }];
const keys = [0, 2, 3, -1, '1', 1.5];

for (const Class of classes) {
  const access = new Function('array', 'key', 'value', 'return [array[key] = value, array[key], array[key] += value, array[key] ^= 1, array[key]++, array.length]');
  const plain = (array, key, value) => {
    const read = () => Reflect.get(array, key);
    const write = (stored) => (Reflect.set(array, key, stored), stored);
    return [write(value), read(), write(read() + value), write(read() ^ 1), write(read() + 1) - 1, 3];
  };
  // The last turns meet an array of another type than the code has learnt.
  for (const Used of [Class, Class, Uint8Array]) {
    for (const value of values) {
      for (const key of keys) {
        const [actual, expected] = [new Used(5).subarray(1, 4), new Used(5).subarray(1, 4)];
        const [results, plainResults] = [access(actual, key, value), plain(expected, key, value)];
        results[4] = results[4] + 1 - 1;
        assert.deepStrictEqual([results, actual.buffer], [plainResults, expected.buffer], `${Used.name}[${key}] = ${value}`);
      }
    }
  }
}

// A compound assignment converts its key once, and notices a buffer that its operand detaches.
const add = (array, key, operand) => (array[key] += operand());
const bytes = new Uint8Array(2);
for (let i = 0; i < 200; i++) add(bytes, 1, () => 1);
assert.strictEqual(add(bytes, { toString: () => '1' }, () => 1), 201);
assert.strictEqual(add(bytes, 1, () => bytes.buffer.transfer().byteLength), 203);
assert.strictEqual(bytes[1], undefined);

// length follows an own property, another prototype, and a getter that is replaced.
const lengthOf = (array) => array.length;
class Words extends Uint16Array {}
const warm = () => {
  for (let i = 0; i < 200; i++) assert.strictEqual(lengthOf(new Words(3)), 3);
};
warm();
assert.strictEqual(lengthOf(bytes), 0);
assert.strictEqual(lengthOf(Object.defineProperty(new Words(3), 'length', { value: 'own' })), 'own');
assert.strictEqual(lengthOf(Object.setPrototypeOf(new Words(3), { length: 'inherited' })), 'inherited');
warm();
Object.defineProperty(Uint16Array.prototype, 'length', { get: () => 'replaced', configurable: true });
assert.strictEqual(lengthOf(new Words(3)), 'replaced');
delete Uint16Array.prototype.length;
warm();
