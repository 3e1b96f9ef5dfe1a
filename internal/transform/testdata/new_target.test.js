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
