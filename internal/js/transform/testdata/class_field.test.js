const assert = require('node:assert');

class Parent {
  static columns = ['id'];

  describe() {
    return this.label;
  }
}
class Child extends Parent {
  static columns = [...super.columns, 'name'];
  label = 'child';
  description = super.describe();
  later = () => super.describe();
}

const child = new Child();
assert.deepStrictEqual(Child.columns, ['id', 'name']);
assert.deepStrictEqual([child.description, child.later(), child.later.name], ['child', 'child', 'later']);
