const assert = require('assert');
const vm = require('vm');
const { mustCall } = require('../../../../testdata/must_call.js');

assert.strictEqual(vm.runInThisContext('var shared = 2; shared * 2'), 4);
assert.strictEqual(globalThis.shared, 2);
assert.throws(() => vm.runInThisContext('throw new Error()', { filename: 'named.js', lineOffset: 9 }), { stack: /^named\.js:10\n/ });
assert.throws(() => new vm.Script('1 +'), SyntaxError);
assert.strictEqual(vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1), 3);
assert.throws(() => vm.compileFunction('}); (function () {'), SyntaxError);

const sandbox = vm.createContext({ given: 1 });
const run = (code, options) => vm.runInContext(code, sandbox, options);
run('var declared = given; assigned = 2; function twice(n) { return n * 2; } let kept = 3; const fixed = 4;');
assert.deepStrictEqual(Object.keys(sandbox).sort(), ['assigned', 'declared', 'given', 'twice']);
assert.strictEqual(run('twice(kept + fixed)'), 14);
assert.strictEqual(run('"use strict"; kept++; kept'), 4);
assert.strictEqual(run('[typeof process, typeof setTimeout, typeof Function("return this")().process] + ""'), 'undefined,undefined,undefined');
assert.ok(run('this === globalThis && (function () { return this; })() === this'));
assert.ok(run('(0, eval)("this") === this && ((local) => eval("local"))(true)'));
assert.throws(() => run('absent'), { name: 'ReferenceError' });
assert.throws(() => run('"use strict"; absent = 1'), { name: 'ReferenceError' });
assert.throws(() => run('fixed = 5'), { name: 'TypeError' });
assert.throws(() => run('let kept'), { name: 'SyntaxError' });
assert.strictEqual(globalThis.assigned, undefined);

// A timeout stops the script and nothing else.
Promise.resolve().then(mustCall());
assert.throws(() => run('for (;;) try { for (;;); } catch {}', { timeout: 5 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
