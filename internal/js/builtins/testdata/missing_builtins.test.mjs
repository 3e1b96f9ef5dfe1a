/* eslint no-unused-vars: ["error", { "ignoreUsingDeclarations": true }] */
import assert from 'node:assert';

assert.deepStrictEqual(await Array.fromAsync([1, Promise.resolve(2)], async (n) => n * 2), [2, 4]);
assert.deepStrictEqual(await Array.fromAsync({ length: 1, 0: Promise.resolve('a') }), ['a']);

const log = [];
{
  using stack = new DisposableStack();
  stack.defer(() => log.push('deferred'));
  stack.adopt('adopted', (value) => log.push(value));
  await using later = new AsyncDisposableStack();
  later.use({ async [Symbol.asyncDispose]() { log.push('async'); } });
}
assert.deepStrictEqual(log, ['async', 'adopted', 'deferred']);

assert.throws(() => {
  using failing = { [Symbol.dispose]() { throw 'second'; } };
  throw 'first';
}, (error) => error instanceof SuppressedError && error.error === 'second' && error.suppressed === 'first');
