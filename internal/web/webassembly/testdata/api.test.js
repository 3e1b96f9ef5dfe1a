'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const { test } = require('node:test');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { assemble, name, op, sized, type, vector } = require('../../../../testdata/assemble.js');

const { i32, i64, f32, f64, v128, funcref, externref } = type;
const { CompileError, Global, Instance, LinkError, Memory, Module, RuntimeError, Table, Tag } = WebAssembly;

const load = (parts, env) => new Instance(new Module(assemble(parts)), { env }).exports;
const only = (definition) => ({ functions: [definition], exports: { run: ['function', 0] } });
const identity = (valueType) => load(only({ params: [valueType], results: [valueType], body: [op.localGet, 0] })).run;
const adder = only({ params: [i32, i32], results: [i32], body: [op.localGet, 0, op.localGet, 1, op.add] });
const spinner = only({ body: [op.loop, op.void, op.br, 0, op.end] });

test('numbers are converted', () => {
  assert.deepStrictEqual([2 ** 32 + 5, -1.9, '7', NaN, 2 ** 31].map(identity(i32)), [5, -1, 7, 0, -(2 ** 31)]);
  assert.deepStrictEqual([2n ** 63n, -1n, '12', true].map(identity(i64)), [-(2n ** 63n), -1n, 12n, 1n]);
  assert.strictEqual(identity(f32)(0.1), Math.fround(0.1));
  assert.strictEqual(identity(f64)(-0), -0);
  assert.throws(() => identity(i64)(1), TypeError);
  assert.throws(() => identity(i32)(1n), TypeError);
  assert.throws(() => identity(v128)(), TypeError);
});

test('the async and streaming forms', async () => {
  const bytes = assemble(adder);
  const { module, instance } = await WebAssembly.instantiate(bytes);
  assert.strictEqual(instance.exports.run(1, 2), 3);
  assert.ok(Object.isFrozen(instance.exports));
  assert.ok(await WebAssembly.instantiate(module) instanceof Instance);
  const response = new Response(bytes, { headers: { 'content-type': 'application/wasm' } });
  assert.strictEqual((await WebAssembly.instantiateStreaming(response)).instance.exports.run(2, 2), 4);
  await assert.rejects(WebAssembly.compileStreaming(new Response(bytes)), { code: 'ERR_WEBASSEMBLY_RESPONSE' });
  await assert.rejects(WebAssembly.compile(bytes.subarray(0, 20)), CompileError);
  await assert.rejects(WebAssembly.compile('text'), TypeError);
});

test('a module describes itself', () => {
  const bytes = assemble({ imports: [['env', 'f', 'function', {}]], memories: [[0, 1]], exports: { heap: ['memory', 0] } });
  const module = new Module(Uint8Array.from([...bytes, 0, ...sized([name('note'), 1, 2])]));
  assert.deepStrictEqual(Module.imports(module), [{ module: 'env', name: 'f', kind: 'function' }]);
  assert.deepStrictEqual(Module.exports(module), [{ name: 'heap', kind: 'memory' }]);
  assert.deepStrictEqual(Module.customSections(module, 'note'), [Uint8Array.of(1, 2).buffer]);
  assert.throws(() => new Instance(module), TypeError);
  assert.throws(() => new Instance(module, { env: {} }), LinkError);
});

test('indexes past the end of a module are invalid', () => {
  assert.ok(WebAssembly.validate(assemble(adder)));
  for (const body of [[op.i32, 0, op.globalSet, 0], [op.call, 1], [op.i32, 0, op.callIndirect, 0, 0], [op.add]]) {
    assert.ok(!WebAssembly.validate(assemble(only({ body }))));
    assert.throws(() => new Module(assemble(only({ body }))), CompileError);
  }
});

test('an unsupported feature is named', { skip: !process.versions.gonode }, () => {
  assert.throws(() => new Module(assemble({ memories: [[4, 1]] })), /memory64/);
  assert.throws(() => new Module(assemble({ memories: [[0, 1], [0, 1]] })), /multiple memories/);
  assert.throws(() => new Module(assemble(only({ body: [0x06, op.void, op.end] }))), /legacy exception handling/);
});

test('calls nest, and exceptions pass through them', () => {
  const failure = new Error('at the bottom');
  const { run } = load({
    imports: [['env', 'next', 'function', { params: [i32], results: [i32, f64] }]],
    functions: [{ params: [i32], results: [i32, f64], body: [op.localGet, 0, op.call, 0] }],
    exports: { run: ['function', 1] },
  }, {
    next(depth) {
      if (depth === -1) throw failure;
      return depth === 5 ? new Set([0, 0.5]) : run(depth + 1).map((value) => value + 1);
    },
  });
  assert.throws(() => run(-4), (thrown) => thrown === failure);
  assert.deepStrictEqual(run(0), [5, 5.5]);
  assert.throws(() => run(6), RangeError);
});

test('traps', () => {
  const run = (...body) => load({ ...only({ body }), memories: [[0, 1]] }).run;
  assert.throws(run(op.unreachable), { name: 'RuntimeError', message: 'unreachable' });
  assert.throws(run(op.i32, 1, op.i32, 0, op.divide, op.drop), { message: 'divide by zero' });
  assert.throws(run(op.i32, 0x7f, op.load, 2, 0, op.drop), { message: 'memory access out of bounds' });
  assert.throws(run(op.call, 0), RangeError);
  assert.throws(() => load({ functions: [{ body: [op.unreachable] }], start: 0 }), RuntimeError);
});

test('memory is shared with its buffer, which growth detaches', () => {
  const memory = new Memory({ initial: 1, maximum: 3 });
  const user = {
    imports: [['env', 'memory', 'memory', [0, 1]]],
    functions: [
      { results: [i32], body: [op.i32, 1, op.memoryGrow, 0] },
      { params: [i32], body: [op.i32, 0, op.i32, 9, op.localGet, 0, 0xfc, 11, 0] },
    ],
    exports: { grow: ['function', 0], fill: ['function', 1], memory: ['memory', 0] },
  };
  const exports = load(user, { memory });
  const view = new Uint8Array(memory.buffer);
  exports.fill(2);
  assert.deepStrictEqual([...view.subarray(0, 3)], [9, 9, 0]);
  assert.strictEqual(exports.memory, memory);
  assert.strictEqual(exports.grow(), 1);
  assert.strictEqual(view.length, 0);
  assert.strictEqual(memory.grow(1), 2);
  assert.strictEqual(new Uint8Array(memory.buffer)[1], 9);
  assert.strictEqual(exports.grow(), -1);
  assert.throws(() => memory.grow(1), RangeError);
  assert.throws(() => load(user, { memory: new Memory({ initial: 0 }) }), LinkError);
  assert.throws(() => new Memory({ initial: 2, maximum: 1 }), RangeError);
});

test('functions keep their identity in tables', () => {
  const exports = load({
    functions: [
      { results: [i32], body: [op.i32, 7] },
      { results: [i32], body: [op.i32, 8] },
      { params: [i32], results: [i32], body: [op.localGet, 0, op.callIndirect, 0, 0] },
      { results: [funcref], body: [op.refFunc, 1] },
    ],
    tables: [[funcref, 0, 3]],
    exports: { seven: ['function', 0], call: ['function', 2], eight: ['function', 3], table: ['table', 0] },
    elements: [[0, op.i32, 1, op.end, vector([0, 1])]],
  });
  const { table, call } = exports;
  assert.deepStrictEqual([table.get(0), table.get(1), table.get(2)], [null, exports.seven, exports.eight()]);
  assert.strictEqual(table.get(2)(), 8);

  const wrapper = { imports: [['env', 'f', 'function', { results: [i32] }]], exports: { f: ['function', 0] } };
  assert.strictEqual(table.grow(1, load(wrapper, { f: () => 42 }).f), 3);
  assert.strictEqual(call(3), 42);
  assert.strictEqual(load(wrapper, { f: exports.seven }).f, exports.seven);
  assert.throws(() => load(wrapper, { f: call }), LinkError);
  assert.throws(() => table.set(0, () => {}), TypeError);
  assert.throws(() => table.get(4), RangeError);
  assert.throws(() => call(0), RuntimeError);
});

test('globals and tables keep external references', () => {
  const kept = { kept: true };
  const table = new Table({ element: 'externref', initial: 2 });
  const slot = new Global({ value: 'externref', mutable: true }, 'first');
  const { run } = load({
    imports: [['env', 'table', 'table', [externref, 0, 2]], ['env', 'slot', 'global', [externref, 1]], ['env', 'at', 'global', [i32, 0]]],
    ...only({ params: [externref], body: [op.globalGet, 1, op.localGet, 0, op.tableSet, 0] }),
  }, { table, slot, at: 1 });
  table.set(0, kept);
  for (let i = 0; i < 5000; i++) run(i);
  assert.deepStrictEqual([table.get(0), table.get(1), slot.value, table.length], [kept, 4999, 'first', 2]);
  slot.value = null;
  assert.strictEqual(slot.valueOf(), null);
  assert.throws(() => (new Global({ value: 'i64' }, 1n).value = 2n), TypeError);
});

test('a module throws and catches', { skip: !process.versions.gonode }, () => {
  const tag = new Tag({ parameters: ['i32'] });
  const { raise, rescue } = load({
    imports: [['env', 'tag', 'tag', { params: [i32] }]],
    functions: [
      { body: [op.i32, 5, op.throw, 0] },
      { results: [i32], body: [op.block, i32, op.tryTable, op.void, 1, 0, 0, 0, op.call, 0, op.end, op.i32, 0, op.end] },
    ],
    exports: { raise: ['function', 0], rescue: ['function', 1] },
  }, { tag });
  assert.strictEqual(rescue(), 5);
  assert.throws(raise, (thrown) => thrown instanceof WebAssembly.Exception);
  assert.strictEqual(new WebAssembly.Exception(tag, [3]).getArg(tag, 0), 3);
});

test('SIMD', () => {
  const [splat, add, extract] = [[0xfd, 17], [0xfd, 0xae, 1], [0xfd, 27, 3]];
  const body = [op.localGet, 0, splat, 0xfd, 12, Array(4).fill([2, 0, 0, 0]), add, extract];
  assert.strictEqual(load(only({ params: [i32], results: [i32], body })).run(40), 42);
});

test('a deadline stops endless loops and recursion', () => {
  const twice = [op.localGet, 0, op.i32, 1, op.sub, op.localTee, 0, op.if, op.void, op.localGet, 0, op.call, 0, op.localGet, 0, op.call, 0, op.end];
  for (const parts of [spinner, only({ params: [i32], body: twice })]) {
    globalThis.spin = load(parts).run;
    assert.throws(() => vm.runInThisContext('spin(100)', { timeout: 20 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  }
});

test('a wait times out, or is stopped by a deadline', () => {
  const body = [op.i32, 0, op.localGet, 0, op.localGet, 1, 0xfe, 1, 2, 0];
  const wait = load({ ...only({ params: [i32, i64], results: [i32], body }), memories: [[3, 1, 1]] }).run;
  globalThis.wait = wait;
  const [notEqual, timedOut] = [1, 2];
  const start = performance.now();
  assert.deepStrictEqual([wait(1, -1n), wait(0, 0n), wait(0, 150_000_000n)], [notEqual, timedOut, timedOut]);
  assert.ok(performance.now() - start >= 145);
  assert.throws(() => vm.runInThisContext('wait(0, -1n)', { timeout: 20 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
});

test('a worker shares a module and a memory, and is terminated as it spins', async () => {
  const memory = new Memory({ initial: 1, maximum: 2, shared: true });
  const worker = new Worker(`
    const { parentPort, workerData: { module, memory } } = require('node:worker_threads');
    new Uint8Array(memory.buffer)[0] = 1 + memory.grow(1);
    parentPort.postMessage('spinning');
    new WebAssembly.Instance(module).exports.run();
  `, { eval: true, workerData: { module: new Module(assemble(spinner)), memory } });
  await once(worker, 'message');
  Array.from({ length: 200 }, () => Buffer.alloc(1 << 20).length); // The collector must be able to run.
  assert.strictEqual(await worker.terminate(), 1);
  assert.deepStrictEqual([new Uint8Array(memory.buffer)[0], memory.buffer.byteLength], [2, 2 << 16]);
});
