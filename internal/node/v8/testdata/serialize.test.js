// The bytes are V8's own, so that they can be exchanged with Node.
const assert = require('node:assert');
const { deserialize, serialize } = require('node:v8');

for (const [value, hex] of [
  [{ a: -1, 1: 1.5 }, '6f49024e000000000000f83f22016149017b02'],
  [[1, 'é', '😀'], '410349022201e90063043dd800de240003'],
  [Object.assign([], { 1: null }), '6102490230400102'],
  [/a/gi, '5222016103'],
  [new Map([[1, new Set([true])]]), '3b490227542c013a02'],
  [-5n, '5a110500000000000000'],
  [Buffer.from('abc').subarray(2), '5c0a0163'],
]) {
  const bytes = Buffer.from(`ff0f${hex}`, 'hex');
  assert.deepStrictEqual(serialize(value), bytes);
  assert.deepStrictEqual(deserialize(bytes), value);
  assert.throws(() => deserialize(bytes.subarray(0, -1)));
}
assert.throws(() => serialize(() => {}), /could not be cloned/);
