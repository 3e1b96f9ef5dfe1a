// Random changes to objects and their prototypes, read back through places in the code that
// are hot, and so have inline caches.
const { EventEmitter } = require('node:events');
const { below, pick, sometimes, several, compare } = require('../../testdata/differential/generator.cjs');

const symbol = Symbol('s');
const anyKey = () => pick(['a', 'a', 'b', 'b', 'c', '0', '2', '4000', '-1', symbol, `k${below(40)}`]);

const makers = [
  () => ({}),
  () => ({ a: 1, b: 2 }),
  () => ({ b: 3, 0: 'zero', get c() { return this.a; } }),
  () => Object.create(null),
  () => new (class { a = 4; })(),
  () => JSON.parse('{"a":5,"2":6}'),
  () => Object.fromEntries(several(45, (_, i) => [`k${i}`, i])),
  () => [7, 8],
  () => () => {},
  () => new Map(),
  () => (function () { return arguments; })(9),
];

const flags = (...names) => Object.fromEntries(names.filter(() => sometimes(60)).map((name) => [name, sometimes(70)]));

const changes = [
  (object) => { object.a = below(9); },
  (object) => { object.b = below(9); },
  (object) => { 'use strict'; object.c = below(9); },
  (object) => { object['0'] = below(9); },
  (object) => { object[anyKey()] = below(9); },
  (object) => several(40, (_, i) => Reflect.deleteProperty(object, `k${i}`)).length,
  (object) => delete object.a,
  (object) => { 'use strict'; return delete object[anyKey()]; },
  (object) => Reflect.defineProperty(object, anyKey(), { value: below(9), ...flags('writable', 'enumerable', 'configurable') }),
  (object) => Reflect.defineProperty(object, anyKey(), { get: () => 'got', ...flags('enumerable', 'configurable') }),
  (object) => Reflect.defineProperty(object, anyKey(), { set(value) { this.d = value; }, ...flags('enumerable', 'configurable') }),
  (object, other) => Reflect.setPrototypeOf(object, sometimes(85) ? other : null),
  (object, other) => Reflect.setPrototypeOf(object, other),
  (object, other) => Reflect.set(object, anyKey(), below(9), other),
  (object, other) => void Object.assign(object, other),
  (object) => sometimes(30) && !Object[pick(['preventExtensions', 'seal', 'freeze'])](object),
];

const read = (object) => [object.a, object.b, object.c, object.d, object['0'], object[2], object[symbol], 'a' in object];

function describe(object) {
  const listed = [];
  for (const key in object) listed.push(key);
  const { a, ...rest } = object;
  return [read(object), listed, a, Object.entries(rest), Object.entries({ ...object }), Reflect.ownKeys(object).length];
}

compare(2500, () => {
  const objects = [pick(makers)(), pick(makers)(), pick(makers)()];
  const log = [];
  for (let steps = 1 + below(14); steps > 0; steps--) {
    try {
      log.push(pick(changes)(pick(objects), pick(objects)));
    } catch (error) {
      log.push(error.name);
    }
    log.push(objects.map(read));
  }
  return [log, objects.map(describe)];
});

// Instances of a native class share the storage of their fields, until one of them changes.
const changesToFields = [
  (timer) => delete timer._repeat,
  (timer) => Object.defineProperty(timer, '_repeat', { value: 0 }),
  (timer) => Object.assign(timer, { added: 1, [symbol]: 2 }),
  (timer) => Object.defineProperty(timer, '_idleStart', { enumerable: false }),
];
for (const change of changesToFields) {
  const [changed, untouched] = [setTimeout(() => {}, 5), setTimeout(() => {}, 5)];
  change(changed);
  console.log(Object.keys(untouched).includes('_idleStart'), untouched._repeat, untouched.added, changed[symbol]);
}
console.log(Object.hasOwn(new EventEmitter(), '_events'));
