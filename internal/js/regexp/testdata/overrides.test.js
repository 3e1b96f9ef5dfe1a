// The quick paths must notice whatever a script replaces, and go on working once it is put back.
const assert = require('node:assert');

const methods = {
  test: (pattern) => pattern.test('a-a'),
  match: (pattern) => 'a-a'.match(pattern),
  matchAll: (pattern) => [...'a-a'.matchAll(pattern)].map(String),
  replace: (pattern) => 'a-a'.replace(pattern, '[$1]'),
  search: (pattern) => 'a-a'.search(pattern),
  split: (pattern) => 'a-a'.split(pattern),
};

const { exec } = RegExp.prototype;
let calls = 0;
function spy(text) {
  calls++;
  return exec.call(this, text);
}

class Spied extends RegExp {
  exec(text) {
    return spy.call(this, text);
  }
}

for (const [name, use] of Object.entries(methods)) {
  const plain = use(/(a)/g);
  const check = (how, pattern) => {
    calls = 0;
    assert.deepStrictEqual(use(pattern), plain, `${name} ${how}`);
    assert.ok(calls > 0, `${name} skipped exec ${how}`);
  };

  check('of a subclass', new Spied('(a)', 'g'));
  if (name !== 'split' && name !== 'matchAll') check('of one object', Object.assign(/(a)/g, { exec: spy }));

  RegExp.prototype.exec = spy;
  check('of the prototype', /(a)/g);
  RegExp.prototype.exec = exec;
  assert.deepStrictEqual(use(/(a)/g), plain);
}

const global = Object.getOwnPropertyDescriptor(RegExp.prototype, 'global');
Object.defineProperty(RegExp.prototype, 'global', { get: () => false });
assert.strictEqual('aa'.replace(/a/g, 'b'), 'ba');
assert.strictEqual(/a/gi.flags, 'i');
Object.defineProperty(RegExp.prototype, 'global', global);
assert.strictEqual('aa'.replace(/a/g, 'b'), 'bb');

assert.throws(() => Object.freeze(/a/g).test('a'), TypeError);
assert.throws(() => 'a'.replace(Object.freeze(/a/g), ''), TypeError);
assert.strictEqual(Object.freeze(/a/).test('a'), true);

// A replacer may match again, with the same object too.
const digits = /\d/g;
assert.strictEqual('1 2'.replace(digits, (digit) => `${digit}3`.replace(digits, '<$&>')), '<1><3> <2><3>');

// Each evaluation of a literal is an object of its own.
const [first, second] = [1, 2].map(() => /a/g);
first.test('a');
assert.deepStrictEqual([first.lastIndex, second.lastIndex], [1, 0]);
