// goja compiles this into each instruction in the table. It never runs.
/* eslint-disable */
let lexical = this;
if (lexical) lexical;

function variables(parameter, ...rest) {
  var plain;
  let checked = 1;
  const fixed = 2;
  plain = checked = plain = parameter;
  checked = plain++;
  fixed = 3;
  plain ??= checked ||= plain &&= checked ??= this;
  plain ||= undeclared = typeof undeclared;
  undeclared = undeclared();
  ({ plain, [plain]: rest.a, b: rest[0] = 1, ...rest } = rest);
  const { key = rest[0] } = rest;
  const [first, , ...others] = [1, , ...rest];
  [plain] = first([checked] = others);
}

function scoped(parameter) {
  var plain, captured;
  let checked = 1, capturedLexical = 1;
  plain = checked = plain = captured = capturedLexical = arguments;
  checked = checked;
  captured = plain;
  capturedLexical = 1;
  plain ||= captured ||= 1;
  for (let i = 0; ; ) return () => [parameter, captured, capturedLexical, i, this];
}

function operators(a, b) {
  a + b - a * b / a % b ** a & b | a ^ b << a >> b >>> ~a;
  a < b <= a > b >= a == b != a === b !== a instanceof b in -a + +b + !a + a-- + `${a} `;
  a.b = a.b = a[b] = a[b] = a[b]++ + a.b() + a[b]() + delete a.b + delete a[b];
  a[b] = a?.b + a.b?.() + delete a?.b + delete a.b?.().c;
  delete a?.b;
  delete a.b?.().c;
  do a = { a, [a]: b, [b]: () => {}, m() {}, [a]() {}, get [a]() {}, set [a](c) {}, get g() {}, set g(c) {}, __proto__: a, ...b };
  while (/a/ + a`b` + new a() + new a(...b) + a(...b) + new.target);
  for (a in b) for (a of b) break;
}

function strict(a, b, ...rest) {
  'x';
  return function self() {
    'use strict';
    a.b = a.b = a[b] = a[b] = delete a.b + delete a[b] + self;
    a[b] = undeclared = a.b ||= a[b] ||= arguments;
    eval(a) + eval(...a);
  };
}

function dynamic(a = b, b) {
  eval(a) + eval(...a);
  with (a) var c = b;
}

function exceptions(a) {
  try {
    return a;
  } catch (caught) {
    throw () => caught;
  } finally {
    a();
  }
}

async function suspensions(a) {
  for await (const b of a) if (await b) break;
  return [function* () { yield; }, async () => {}, { async a() {}, *b() {} }];
}

class Base {}

class Derived extends Base {
  field = 1;
  [lexical] = 2;
  #field;
  static #shared = 3;
  #method() {}
  get #both() {}
  set #both(value) {}
  constructor(...rest) {
    super(...rest);
    this.#field = this.#field = this.#method() + super.a + super.a() + this.#field + (#field in rest);
    this.#field ||= delete super.a;
  }
}

class Captures extends Base {
  constructor() {
    super();
    () => this;
  }
}
