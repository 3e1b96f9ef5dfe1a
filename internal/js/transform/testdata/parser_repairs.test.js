// Valid code that goja's parser or compiler refuses, and invalid code that it would accept.
const assert = require('node:assert');
const vm = require('node:vm');

// Fields named #get and #set need no semicolon.
const source = `class {
  #get
  #set
  static #count = 1
  size() { this.#get = 2; this.#set = 3; return this.#get
    + this.#set }
  has() { return #get
    in this }
}`;
const Fields = vm.runInThisContext(`(${source})`);
assert.strictEqual(new Fields().size(), 5);
assert.strictEqual(new Fields().has(), true);
assert.strictEqual(String(Fields), source);

const Methods = vm.runInThisContext('(class { #get\n() { return 1 } name() { return this.#get.name } })');
assert.strictEqual(new Methods().name(), '#get');

// continue may name any of a loop's labels.
let turns = 0;
first: second: third: for (let i = 0; i < 3; i++) {
  for (;;) {
    turns++;
    if (i === 0) continue first;
    if (i === 1) continue second;
    break third;
  }
}
assert.strictEqual(turns, 3);
assert.throws(() => new vm.Script('a: b: { for (;;) continue a; }'), SyntaxError);

// import is no ordinary function.
for (const code of ['import()', 'import(...a)', 'import(a, b, c)', 'new import(a)']) {
  assert.throws(() => new vm.Script(code), SyntaxError, code);
}

// A function that is a branch of an if statement has a block to itself.
const run = (body) => new Function('f', body)(1);
assert.strictEqual(run('if (true) function f() {} return f'), 1);
assert.strictEqual(run('if (true) function g() { return 2 } return g()'), 2);
assert.strictEqual(run('if (false) function g() {} return g'), undefined);
assert.strictEqual(run('try { throw 0 } catch (g) { { function g() { return 3 } } } return g()'), 3);

// Powers of constants are as exact as any others.
assert.strictEqual(100 ** 1.5, 1000);
assert.strictEqual(10 ** 308, 1e308);

// A module's imports and exports stand only at its top level.
for (const code of ['if (false) export default 1;', 'while (false) import "node:fs";', 'label: export let a;']) {
  assert.rejects(import(`data:text/javascript,${code}`), SyntaxError, code);
}
