// Prints what a program can see of its own code.
const vm = require('node:vm');

function failureOf(run) {
  try {
    run();
  } catch (error) {
    return error.stack.split('\n').slice(0, 2).join('\n');
  }
}

function strict(value) {
  'use strict';
  return value ? this : null;
}

class Widget {
  onClick = () => {};
  static count;
}

const holder = { inner: {}, nothing: null, self() { return this; } };
console.log(String(strict), String(Widget), strict(true), new Widget(), Reflect.ownKeys(Widget));
console.log(holder?.self() === holder, holder.self?.() === holder, holder.self?.(1) === holder, delete holder?.nothing, holder);
console.log((holder.none || function () {}).name, (holder ? () => {} : null).name);

console.log(failureOf(() => holder?.inner.missing.deeper));
console.log(failureOf(() => holder?.missing()));
console.log(failureOf(() => holder.inner?.()));
console.log(failureOf(() => holder && undeclared));
console.log(failureOf(() => { for (const item of holder ? 1 : 2) console.log(item); }));
(async () => (await holder).missing())().catch((error) => console.log(error.stack.split('\n').slice(0, 2).join('\n')));

const names = [];
with (new Proxy({}, { has: (target, name) => !names.push(name) })) {
  if (holder) holder.seen = true;
}
console.log(names);

for (const code of ['if (1) 2; else 3', '1; if (0) 2', '1; for (;;) { 2; if (1) { 3; break } }', '1; {}', 'try { 1 } catch {} finally { 2 }', 'switch (1) { case 1: 4; case 2: }']) {
  console.log(vm.runInThisContext(code), vm.runInNewContext(code));
}
