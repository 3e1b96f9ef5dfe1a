const assert = require('node:assert');

function keysOf(object, visit = () => {}) {
  const keys = [];
  for (const key in object) {
    keys.push(key);
    visit(key);
  }
  return keys;
}

const parent = new Proxy({ inherited: 1, hidden: 2, own: 3 }, {});
const child = Object.create(parent, { own: { enumerable: true }, hidden: {} });
assert.deepStrictEqual(keysOf(child), ['own', 'inherited']);
assert.deepStrictEqual(keysOf(Object.create(Object.create(parent))), ['inherited', 'hidden', 'own']);

const changing = { b: 1, 2: 1, c: 1, 1: 1 };
assert.deepStrictEqual(keysOf(changing, () => delete changing.c && (changing.d = 1)), ['1', '2', 'b']);

Object.prototype.everywhere = 1;
assert.deepStrictEqual(keysOf({ a: 1 }), ['a', 'everywhere']);
delete Object.prototype.everywhere;
