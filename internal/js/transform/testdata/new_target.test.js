const assert = require('assert');

function target() { return new.target; }
function throughArrow() { return (() => new.target)(); }
function Legacy() { this.seen = [new.target, target()]; }

class Base {
  constructor() {
    this.seen = [new.target, target(), throughArrow(), ({ target }).target()];
  }
}
class Derived extends Base {}

assert.deepStrictEqual(new Derived().seen, [Derived, undefined, undefined, undefined]);
assert.deepStrictEqual(new Legacy().seen, [Legacy, undefined]);
assert.deepStrictEqual(Reflect.construct(Legacy, [], Base).seen, [Base, undefined]);
assert.strictEqual(new throughArrow(), throughArrow);

class Child extends Legacy {}
assert.deepStrictEqual(new Child().seen, [Child, undefined]);

// A method that a constructor calls on this, and an arrow function in a constructor.
function Caller() { this.seen = [target.call(this), this.method(), this.steps().next().value]; }
Caller.prototype.method = function (value = new.target) { return value ?? new.target; };
Caller.prototype.steps = function* () { yield new.target; };
assert.deepStrictEqual(new Caller().seen, [undefined, undefined, undefined]);

class Arrowed { constructor() { this.seen = (() => new.target)(); } }
assert.strictEqual(new Arrowed().seen, Arrowed);
