/* eslint-disable no-undef, no-unassigned-vars, no-dupe-keys, constructor-super, no-this-before-super -- Odd code is the subject. */
// Each function must give, once it has been folded, what it gave while it was cold.
const assert = require('node:assert');
const { mustCall } = require('../../../../testdata/must_call.js');

function outcome(f, args) {
  try {
    return { value: f(...args) };
  } catch (error) {
    return { thrown: `${error}`, at: /\d+:\d+\)?$/m.exec(error.stack)[0] };
  }
}

function staysTheSame(f, ...args) {
  const outcomes = Array.from({ length: 120 }, () => outcome(f, args));
  assert.deepStrictEqual(outcomes.at(-1), outcomes[0], `${f}`);
  return outcomes[0].value;
}

// Operators, on every pair of awkward values. A new function is always cold.
const values = [
  0, -0, 1, -1, 33, -7, 0.5, 2 ** 31, 2 ** 32 + 5, 2 ** 53 - 3, 3 - 2 ** 53, 2 ** 53, -(2 ** 53), 1e300, NaN, Infinity, 3n,
  '', '1', 'length', 'aé', 'a'.repeat(40) + 'b', true, null, undefined, [4, , 6], { valueOf: () => 2 },
];
const binary = '+ - * / % & | ^ << >> >>> < <= > >= == != === !== && || ?? in'.split(' ');
for (const code of [
  ...binary.map((operator) => `a ${operator} b`),
  '[++a, b--, b]', '!a ? -b : ~b', 'a[b]', 'a.length + b.valueOf()', '(a && b) || !b ? 1 : 2',
  '[a++, --b, a, b]', '[a += b, b = a, a]',
  '(() => [a++, --b, a, b])()', '(() => [++a, b--, a += b])()', '(() => { a++; --b; return [a, b]; })()',
  '[1, a ? b ? 2 : a : b ?? 3, typeof a, a == null]',
  '[typeof a === "string", "number" !== typeof b, a === null, b === undefined, 1 === a]',
]) {
  const hot = new Function('a', 'b', `return ${code}`);
  for (let i = 0; i < 120; i++) outcome(hot, [1, 2]);
  for (const a of values) {
    const cold = new Function('a', 'b', `return ${code}`);
    for (const b of values) assert.deepStrictEqual(outcome(hot, [a, b]), outcome(cold, [a, b]), `${code} for ${a}, ${b}`);
  }
}

// Errors keep their wording and their place, and reach the nearest catch block.
staysTheSame((a) => 1 + a.b.c, {});
staysTheSame((a) => a.missing(1), {});
staysTheSame(() => 1 + undeclared);
staysTheSame(() => ({ get a() { throw new Error('from a getter'); } }).a);
staysTheSame(() => { early = 1; let early; });
staysTheSame(() => { (() => early++)(); let early; });
assert.deepStrictEqual(staysTheSame((a) => {
  const seen = [];
  try { seen.push(1 + a.b); } catch { seen.push('nullish'); }
  try { seen.push(1 + early); } catch { seen.push('early'); }
  let early;
  return seen;
}, null), ['nullish', 'early']);
assert.match(staysTheSame(function outer() {
  const holder = {};
  Error.captureStackTrace(holder, outer);
  return holder.stack.split('\n')[1];
}), /outcome/);

// Literals and closures share nothing that a script can change.
staysTheSame(() => {
  const object = { b: 1, a: 2, 1: 3, b: 4 }, list = [1, , 3], f = () => {};
  const before = [object, list, f].map(Reflect.ownKeys);
  delete object.b;
  delete f.length;
  object.c = list.c = f.c = 5;
  Object.defineProperty(f, 'name', { value: `${f.name}!` });
  return [before, [object, list, f].map(Reflect.ownKeys), f.name, object, list];
});

// The arguments object, made late or never.
const collect = function (...args) { return [this.valueOf(), args]; };
for (const args of [[], [1], [1, 2, 3, 4, 5]]) {
  staysTheSame(function (a, b) { a = 9; return [arguments.length, arguments[0], arguments[2], arguments[-1]]; }, ...args);
  staysTheSame(function (a, b) { 'use strict'; a = 9; return [arguments[0], arguments[1], [...arguments]]; }, ...args);
  staysTheSame(function (a) { arguments[0] = 9; arguments.length = 2; return [a, arguments.length, collect.apply(1, arguments)]; }, ...args);
  staysTheSame(function (a) { a = 9; return [collect.apply(1, arguments), collect.call(2, a), collect.apply(3, [a, , a])]; }, ...args);
  staysTheSame(function () { return { apply: (_, list) => `${list}` }.apply(1, arguments); }, ...args);
  staysTheSame(function (a, ...rest) { rest[0] = 9; return arguments[1]; }, ...args);
  staysTheSame(function () { arguments = 'text'; return arguments.length; }, ...args);
}
staysTheSame(() => class {}.call({}));

// Globals can be hidden, and elements inherited.
assert.strictEqual(staysTheSame(new Function('with ({ undefined: 1, Array: 2 }) return undefined + Array')), 3);
Object.defineProperty(Array.prototype, 700, { set(value) { this.caught = value; }, configurable: true });
assert.deepStrictEqual(staysTheSame(() => {
  const list = [];
  for (let i = 0; i <= 700; i++) list[i] = i;
  return [list.length, list.caught];
}), [700, 700]);
delete Array.prototype[700];

class Base { constructor(a) { this.a = a; } }
class Derived extends Base { constructor() { const read = () => this.a; (() => super(1))(); this.b = read(); } }
staysTheSame(() => new Derived());

// Awaits of primitives keep their values and their turns.
const turns = [];
async function count(name) {
  for (let i = 0; i < 150; i++) turns.push(await name + await i);
}
Promise.all([count('a'), count('b')]).then(mustCall(() => {
  assert.deepStrictEqual(turns, Array.from({ length: 300 }, (_, i) => 'ab'[i % 2] + (i >> 1)));
}));

// Loops, patterns and spreads follow an array that changes, and a changed iterator.
function iterate(list) {
  const seen = [], [first, , ...rest] = list;
  for (const value of list) if (seen.push(value) === 1) list.push('late');
  return [seen, first, rest, [0, ...list], Array.of(...list), Array.from(list), { a: 0, ...{ b: 1, 0: 2 }, ...list }];
}
staysTheSame(() => [iterate([1, 2, 3]), iterate([1, , 3]), iterate([])]);
const ownIterator = { *[Symbol.iterator]() { yield 'own'; } };
staysTheSame(() => iterate(Object.assign([1], ownIterator)));
const arrayIterator = Object.getPrototypeOf([].values());
let closed = 0;
arrayIterator.return = () => ({ value: closed++ });
iterate([]);
for (const value of [1, 2]) break;
delete arrayIterator.return;
assert.strictEqual(closed, 1);
