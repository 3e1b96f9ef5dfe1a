const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter } = require('node:events');
const { test } = require('node:test');
const util = require('node:util');
const vm = require('node:vm');

function newContext(sandbox, options) {
  const context = vm.createContext(sandbox, options);
  return (code) => vm.runInContext(code, context);
}

const HOT = 200; // So many calls get a function optimised.

test('a change to a built-in stays in its context', () => {
  newContext()(`Date.now = () => 5; Array.prototype.added = 1; Intl.NumberFormat = 2; WeakRef.prototype.added = 3;
    RegExp.prototype.exec = null; Promise.resolve = 4; JSON.parse = 5; Atomics.added = 6`);
  const probe = `[Date.now() > 5, [].added, typeof Intl.NumberFormat, WeakRef.prototype.added, /a/.test('a'),
    typeof Promise.resolve, JSON.parse('1'), Atomics.added].join()`;
  assert.strictEqual(newContext()(probe), 'true,,function,,true,function,1,');
  assert.strictEqual(vm.runInThisContext(probe), 'true,,function,,true,function,1,');
});

test('a function makes objects of its own context, whoever calls it', () => {
  const make = newContext({ outer: () => [] })('() => ({ own: [], given: outer(), later: /a/, error: new Error() })');
  for (let i = 0; i < HOT; i++) {
    const made = make();
    assert.ok(!(made instanceof Object) && !(made.own instanceof Array) && made.given instanceof Array);
    assert.ok(Array.isArray(made.own) && util.types.isRegExp(made.later) && util.types.isNativeError(made.error));
    assert.ok([] instanceof Array);
  }
});

test('each side is itself again after an exception', () => {
  const run = newContext({ fail() { null.property; } });
  const fail = run('() => undefined.property');
  const catcher = run('() => { try { fail(); } catch (error) { return [error instanceof TypeError, [] instanceof Array].join(); } }');
  for (let i = 0; i < HOT; i++) {
    assert.throws(fail, (error) => error instanceof run('TypeError') && !(error instanceof TypeError) && {} instanceof Object);
    assert.strictEqual(catcher(), 'false,true');
  }
  assert.throws(run('() => { const again = () => again(); again(); }'), { name: 'RangeError' });
  assert.throws(() => run('eval("1 +")'), (error) => error instanceof run('SyntaxError'));
});

test('generators and async functions resume in their own context', async () => {
  const run = newContext();
  const ContextArray = run('Array');
  for (const made of run('(function* () { yield []; yield []; })()')) assert.ok(made instanceof ContextArray);
  assert.ok(await run('async (given) => { await given; return []; }')(Promise.resolve()) instanceof ContextArray);
  let count = 0;
  for await (const made of run('(async function* () { yield []; await 0; yield []; })()')) count += made instanceof ContextArray;
  assert.strictEqual(count, 2);
});

test('a script that is compiled again and again shares nothing between its runs', () => {
  const code = 'var count = (globalThis.count ?? 0) + 1; (() => [count, /a/g, ((strings) => strings)`text`])';
  const results = Array.from({ length: 4 }, () => vm.runInNewContext(code)());
  assert.deepStrictEqual(results.map(([count]) => count), [1, 1, 1, 1]);
  assert.strictEqual(new Set(results.flatMap((result) => [result[1], result[2]])).size, 8);
  assert.match(vm.runInNewContext('new Error().stack', {}, 'one.js'), /one\.js/);
});

test('a class may extend one of another context', () => {
  const Sub = newContext({ EventEmitter })('(class Sub extends EventEmitter { #own = []; get own() { return this.#own; } })');
  class Map2 extends newContext()('Map') {}
  for (let i = 0; i < HOT; i++) {
    let heard;
    const sub = new Sub().on('event', (value) => (heard = value));
    sub.emit('event', i);
    assert.ok(heard === i && !(sub.own instanceof Array));
    assert.strictEqual(Map.prototype.get.call(new Map2([[1, i]]), 1), i);
  }
});

test('a new target with no prototype gives one from its own context', () => {
  const run = newContext();
  const target = run('function Target() {} Target.prototype = null; Target');
  assert.ok(Reflect.construct(Map, [], target) instanceof run('Map'));
  assert.strictEqual(Object.getPrototypeOf(Reflect.construct(function () {}, [], target.bind())), run('Object.prototype'));
});

test('hot code sees changes to the prototypes of another context', () => {
  const prototype = { value: 1 };
  const object = Object.create(Object.create(prototype));
  const read = newContext()('(object) => object.value');
  for (let i = 0; i < HOT; i++) assert.strictEqual(read(object), 1);
  Object.getPrototypeOf(object).value = 2;
  assert.strictEqual(read(object), 2);
});

test('hot code sees changes to the sandbox', () => {
  const sandbox = { value: 1 };
  const read = newContext(sandbox)('() => [value, typeof Math].join()');
  for (let i = 0; i < HOT; i++) assert.strictEqual(read(), '1,object');
  Object.assign(sandbox, { value: 2, Math: 3 });
  assert.strictEqual(read(), '2,number');
});

test('contexts share symbols and one queue of microtasks', async () => {
  const order = [];
  const run = newContext({ order });
  assert.strictEqual(run('Symbol.for("shared")'), Symbol.for('shared'));
  assert.strictEqual(run('Symbol.iterator'), Symbol.iterator);

  queueMicrotask(() => order.push(1));
  run('Promise.resolve().then(() => order.push(2)).then(() => order.push(4))');
  Promise.resolve().then(() => order.push(3)).then(() => order.push(5));
  await new Promise(setImmediate);
  assert.deepStrictEqual(order, [1, 2, 3, 4, 5]);
});

test('async context follows the promises of a context', async () => {
  const storage = new AsyncLocalStorage();
  const read = newContext({ storage })('async () => { await 0; return storage.getStore(); }');
  assert.deepStrictEqual(await Promise.all([storage.run(1, read), storage.run(2, read)]), [1, 2]);
});

test('afterEvaluate gives a context a queue of its own', async () => {
  const sandbox = { count: 0 };
  const run = newContext(sandbox, { microtaskMode: 'afterEvaluate' });
  const settled = run('Promise.resolve().then(() => count++).then(() => count++)');
  assert.strictEqual(sandbox.count, 2);
  await new Promise((resolve) => settled.then(resolve));

  run('() => { Promise.resolve().then(() => count++); }')();
  await new Promise(setImmediate);
  assert.strictEqual(sandbox.count, 2);
  run('');
  assert.strictEqual(sandbox.count, 3);
});

test('the global object stands for the sandbox', () => {
  const sandbox = Object.create({ inherited: 1 }, { fixed: { value: 2, enumerable: true } });
  sandbox.self = sandbox;
  const run = newContext(sandbox);
  run('var unset; function declared() {} Object.defineProperty(this, "defined", { get: () => 3, configurable: true }); fixed = 9');
  assert.deepStrictEqual([sandbox.defined, sandbox.fixed, typeof sandbox.declared], [3, 2, 'function']);
  assert.strictEqual(run('[inherited, self === globalThis, "unset" in this, delete this.defined, delete declared].join()'), '1,true,true,true,false');
  assert.ok(!('defined' in sandbox));
  assert.throws(() => run('"use strict"; fixed = 9'), { name: 'TypeError' });
  assert.ok(run('Object.keys(this)').includes('self') && !run('Object.keys(this)').includes('Array'));
  assert.ok(!util.types.isProxy(run('this')));
});

test('a context may have no sandbox', () => {
  const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  assert.strictEqual(vm.runInContext('var declared = 1; globalThis', global), global);
  assert.ok(vm.isContext(global) && global.declared === 1 && global.Array !== Array);
});

test('code generation can be forbidden', () => {
  const run = newContext({}, { codeGeneration: { strings: false, wasm: false } });
  for (const code of ['eval("1")', 'new Function("")', '(async () => {}).constructor("")']) assert.throws(() => run(code), { name: 'EvalError' });
  assert.throws(() => run('new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))'), { name: 'CompileError' });
});

test("Node's modules take the values of a context", async () => {
  const run = newContext();
  const value = run('({ list: [1], date: new Date(0), map: new Map([[1, /a/]]), bytes: new Uint8Array([1, 2]), boxed: Object(1) })');
  const expected = { list: [1], date: new Date(0), map: new Map([[1, /a/]]), bytes: new Uint8Array([1, 2]), boxed: Object(1) };
  assert.deepStrictEqual(structuredClone(value), expected);
  assert.deepEqual(value, expected);
  assert.strictEqual(util.inspect(value), util.inspect(expected));
  assert.strictEqual(JSON.stringify(value), JSON.stringify(expected));
  assert.strictEqual(Buffer.from(value.bytes.buffer).toString('hex'), '0102');
  assert.strictEqual(await new Blob(run('["a", new Uint8Array([98])]')).text(), 'ab');

  const stream = new ReadableStream({ type: 'bytes', pull: (controller) => controller.enqueue(run('new Uint8Array([7])')) });
  assert.deepStrictEqual([...(await stream.getReader({ mode: 'byob' }).read(run('new Uint8Array(4)'))).value], [7]);
});

test('a context has the rest of the language', () => {
  const run = newContext({ bytes: new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]) });
  assert.strictEqual(run('(1234.5).toLocaleString("de")'), '1.234,5');
  assert.ok(run('new WebAssembly.Instance(new WebAssembly.Module(bytes)) instanceof Object'));
  assert.strictEqual(run('Atomics.add(new Int32Array(new SharedArrayBuffer(4)), 0, 1)'), 0);
  assert.strictEqual(run('new DisposableStack().disposed'), false);
  assert.strictEqual(run('console.log("nothing")'), undefined);
});
