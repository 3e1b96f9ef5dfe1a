'use strict';
const assert = require('node:assert');

const families = [
  [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array],
  [BigInt64Array, BigUint64Array],
];
const memory = () => Uint8Array.from({ length: 512 }, (_, i) => (i * 37) & 0xbf).buffer;

for (const family of families) {
  for (const To of family) {
    for (const From of family) {
      for (const offset of [undefined, 0, 3, 2.5, '1']) {
        const [quick, plain] = [new To(memory(), 8, 40), new To(memory(), 8, 40)];
        const overlaps = To.BYTES_PER_ELEMENT === From.BYTES_PER_ELEMENT;
        const source = new From(overlaps ? quick.buffer : memory(), 16, 30);
        plain.set([...source], offset);
        quick.set(source, offset);
        assert.deepStrictEqual([...quick], [...plain], `${To.name} from ${From.name}`);
      }
      assert.throws(() => new To(40).set(new From(30), 11), RangeError);
      assert.throws(() => new To(40).set(new From(30), -1), RangeError);
      assert.throws(() => new To(29).set(new From(30)), RangeError);
    }
  }
}
