const assert = require('node:assert');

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
