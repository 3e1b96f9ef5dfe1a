/* eslint-disable no-case-declarations -- eval reads the declarations. */
const assert = require('node:assert');
const { mustCall } = require('../../../../testdata/must_call.js');

// A switch that declares variables, and that calls eval.
function choose(value) {
  const before = 'before';
  switch (value) {
    case eval('1'):
      let one = 'one';
      return [before, eval('one')];
    case 2:
      const two = 'two';
      value = (() => eval('two'))();
      break;
    default:
      value = 'other';
  }
  return [before, value];
}
assert.deepStrictEqual([1, 2, 3].map(choose), [['before', 'one'], ['before', 'two'], ['before', 'other']]);

// The same in code that is itself evaluated, which keeps its scope, mode and value.
const code = 'switch (1) { case 1: let one = "one"; eval("one") }';
const local = 'local';
assert.strictEqual(eval(code), 'one');
assert.strictEqual(globalThis.eval(code), 'one');
assert.strictEqual(eval(`eval(${JSON.stringify(code)}) + local`), 'onelocal');
assert.strictEqual(eval(`'use strict'; ${code}; (function () { return this; })()`), undefined);
assert.throws(() => eval(`${code} )`), SyntaxError);

// And in the bodies given to the constructors of async functions and generators.
const body = `${code.replace('eval', 'return eval')}`;
assert.strictEqual(new (function* () {}).constructor(body)().next().value, 'one');
new (async () => {}).constructor(body)().then(mustCall((result) => assert.strictEqual(result, 'one')));
