// The code of an eval gets the repairs that a file does, and still sees its surroundings.
const assert = require('node:assert');

const run = (body) => new Function(body)();

assert.strictEqual(run('eval("{ function f() { return 1 } }"); return f()'), 1);
assert.strictEqual(run('let f = 2; { eval("{ function f() {} }"); } return f'), 2);
assert.strictEqual(run('"use strict"; eval("{ function f() {} } var v"); return typeof f + typeof v'), 'undefinedundefined');
assert.strictEqual(run('var local = 3; return (0, eval)("typeof local")'), 'undefined');
assert.strictEqual(run('return eval("(async function* () {})")()[Symbol.toStringTag]'), 'AsyncGenerator');
assert.strictEqual(run('return eval("a: b: for (var i = 0; i < 4; i++) continue a; i")'), 4);
assert.strictEqual(run('return new (class { #x = 5; m() { return eval("this.#x") } })().m()'), 5);
assert.strictEqual(run('function C() { this.t = eval("new.target") } return new C().t.name'), 'C');
assert.strictEqual(eval('"\ud800😀"'), '\ud800😀');
assert.throws(() => eval('1 +* 2'), { name: 'SyntaxError', message: "Unexpected token '*'" });
