/* eslint-disable no-undef -- Hoisting out of blocks is the subject. */
const assert = require('assert');

function sloppy(flag) {
  const before = typeof helper;
  if (flag) {
    function helper() { return 'hoisted'; }
  }
  return [before, helper?.()];
}
assert.deepStrictEqual(sloppy(true), ['undefined', 'hoisted']);
assert.deepStrictEqual(sloppy(false), ['undefined', undefined]);

function shadowed(parameter) {
  let lexical = 'kept';
  {
    function lexical() {}
    function parameter() {}
  }
  return [lexical, parameter];
}
assert.deepStrictEqual(shadowed('kept'), ['kept', 'kept']);

function strict() {
  'use strict';
  {
    function helper() {}
  }
  return typeof helper;
}
assert.strictEqual(strict(), 'undefined');
