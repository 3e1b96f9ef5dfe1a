// An AsyncResource runs callbacks in the context in which it was made.
const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { EventEmitterAsyncResource } = require('node:events');
const { mustCall } = require('../../../../testdata/must_call.js');

const storage = new AsyncLocalStorage();
const receiver = {};

function describeCall(first, second) {
  return [storage.getStore(), this === receiver, first, second];
}

const made = storage.run('made', () => ({
  resource: new AsyncResource('Job'),
  bound: AsyncResource.bind(describeCall),
  snapshot: AsyncLocalStorage.snapshot(),
  emitter: new EventEmitterAsyncResource({ name: 'Queue' }),
}));

storage.run('later', mustCall(() => {
  assert.deepEqual(made.resource.runInAsyncScope(describeCall, receiver, 1, 2), ['made', true, 1, 2]);
  assert.deepEqual(made.resource.bind(describeCall, receiver)(1, 2), ['made', true, 1, 2]);
  assert.deepEqual(made.bound.call(receiver, 1, 2), ['made', true, 1, 2]);
  assert.equal(made.bound.length, 2);
  assert.equal(made.snapshot(() => storage.getStore()), 'made');
  made.emitter.on('job', mustCall(() => assert.equal(storage.getStore(), 'made'))).emit('job');

  assert.throws(() => made.resource.runInAsyncScope(() => null.field), TypeError);
  assert.equal(storage.getStore(), 'later');
  assert.equal(storage.exit(() => storage.getStore()), undefined);
}));

assert.notEqual(made.resource.asyncId(), new AsyncResource('Job').asyncId());
assert.throws(() => new AsyncResource(), { code: 'ERR_INVALID_ARG_TYPE' });
