// The expected output is Node's.
const { inspect, format } = require('node:util');

const show = (value, options) => console.log(inspect(value, options));
const stackless = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}\n    at here (file.js:1:1)` });

class Point { x = 1; y = 2; get length() { return 3; } }
class Tagged { get [Symbol.toStringTag]() { return 'tag'; } }
class Failure extends Error {}
class List extends Array {}
const cycle = { name: 'cycle', list: [] };
cycle.list.push(cycle, { cycle });
const map = new Map([['a', { b: 1 }], [{ k: 1 }, new Set([1, 'two'])]]);
const started = map.entries();
started.next();
const sparse = [1, , , 4];
sparse[200] = 5;
sparse.extra = true;
const rejected = Promise.reject(3);
rejected.catch(() => {});

const values = [
  undefined, null, -0, 1e21, 12n, Symbol('s'), "it's", 'a"b\'c', 'a"b\'c`\n\x00\x7f\ud800é', 'line one is here\n'.repeat(6),
  [], {}, [[[[1]]]], { a: { b: { c: { d: 1 } } } }, { 'a-b': 1, 2: 2, [Symbol('k')]: 3, ['__proto__']: 4 },
  new Point(), new Tagged(), Object.create(null), Object.create(Object.create(null)), List.from([1, 2]), sparse, cycle,
  Array.from({ length: 120 }, (_, i) => i * 37), Array.from({ length: 30 }, (_, i) => `word${'x'.repeat(i % 5)}`),
  Array.from({ length: 8 }, (_, i) => ({ id: i })), ['漢字', 'a', 'bb', '漢', 'c', 'dd', 'e', '🎉'],
  map, map.keys(), started, new Set([1]).values(), new Map(), new WeakSet(), new Date(0), new Date(NaN), /a\/b/gi,
  function named() {}, async () => {}, function* generate() {}, Point, Failure, Object.assign(() => {}, { a: 1 }),
  Object(1), Object('ab'), Object(true), Object(1n), Object(Symbol('boxed')),
  new Uint8Array(3), new Float64Array([0.5, -0]), new BigInt64Array(1), new ArrayBuffer(2), new DataView(new ArrayBuffer(2)),
  Buffer.from('hello'), Buffer.alloc(60), Object.assign(Buffer.from('a'), { extra: 1 }),
  Promise.resolve({ a: 1 }), new Promise(() => {}), rejected, new Proxy({ a: 1 }, {}),
  (function () { return arguments; })(1, 2), (function* () {})(), [][Symbol.iterator](),
  { get a() { return 1; }, set b(v) {}, get c() { return { d: 1 }; }, set c(v) {} },
  stackless(new Failure('custom')), { nested: stackless(Object.assign(new TypeError('with code'), { code: 'E' })) },
  stackless(new Error('outer', { cause: stackless(new RangeError('inner')) })), stackless(new AggregateError([1], 'many')),
  { [inspect.custom]: (depth, options) => `custom ${depth} ${options.stylize('x', 'number')}` },
  { long: 'x'.repeat(70), more: 'y'.repeat(10), inner: { list: ['z'.repeat(60), 'z'.repeat(30)] } },
  new URL('https://u:p@example.com:8/a?b=c#d'), new URLSearchParams('a=1&b=2'), new Blob(['abc']),
];

for (const value of values) show(value);
for (const options of [{ colors: true }, { compact: false }, { compact: true, breakLength: 40 }, { depth: 0 }]) {
  for (const value of values.filter((v) => !(v instanceof URL))) show([value], { maxArrayLength: 9, ...options });
}
show({ b: 1, a: 2, c: new Map([[2, 1], [1, 2]]) }, { sorted: true });
show(values.find((v) => v?.c?.d), { getters: true });
show([[1], new Point(), new Uint8Array(1), 'ab'], { showHidden: true });
show(new Proxy({ a: 1 }, {}), { showProxy: true });
show([1234567.12345, 123456789n, -1234], { numericSeparator: true });
show(Object.assign(new Error(), { stack: `Error${'\n    at f (a.js:1:1)\n    at g (a.js:2:1)'.repeat(6)}` }));
show([Object.setPrototypeOf(/a/gi, null), /a/dv, async function* stream() {}]);
show('abcdef', { maxStringLength: 2 });

console.log(format('%s %s %s %d %i %f %j %O %c%%', 'a', 1n, new Point(), '0x10', 1.9, '1.5x', { a: 1 }, [1], 'css', 'rest', {}));
console.log(format('%s %s', { toString: () => 'own' }), format('%j', cycle), format('100%'), format(1, 'a'));
