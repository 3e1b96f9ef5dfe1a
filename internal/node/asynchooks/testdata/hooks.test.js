const assert = require('assert');
const { AsyncResource, createHook, executionAsyncId, executionAsyncResource, triggerAsyncId } = require('async_hooks');
const { execFileSync } = require('child_process');
const fs = require('fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('timers/promises');
const { promiseHooks } = require('v8');

// Returns the type and the events of each resource, by its id.
function record(t) {
  const resources = new Map();
  const note = (event) => (id) => resources.get(id)?.events.push(event);
  const hook = createHook({
    init: (id, type, trigger, resource) => resources.set(id, { type, trigger, resource, events: [] }),
    before: note('before'),
    after: note('after'),
    destroy: note('destroy'),
    promiseResolve: note('resolve'),
  }).enable();
  t.after(() => hook.disable());
  return resources;
}

const schedulers = { TickObject: process.nextTick, Microtask: queueMicrotask, Immediate: setImmediate, Timeout: setTimeout };

for (const [type, schedule] of Object.entries(schedulers)) {
  test(`a ${type} is announced, entered, left and destroyed`, async (t) => {
    const resources = record(t);
    await null;
    const outer = executionAsyncId();
    const inside = await new Promise((resolve) => schedule(() => resolve([executionAsyncId(), triggerAsyncId(), executionAsyncResource()])));
    await sleep(5);
    await sleep(5);
    const seen = resources.get(inside[0]);
    assert.deepEqual([seen.type, seen.trigger, inside[1]], [type, outer, outer]);
    assert.equal(seen.resource, inside[2]);
    assert.deepEqual(seen.events, ['before', 'after', 'destroy']);
  });
}

test('an interval is destroyed only when it is cleared', async (t) => {
  const resources = record(t);
  let runs = 0;
  const id = await new Promise((resolve) => {
    const interval = setInterval(() => {
      if (++runs < 2) return;
      clearInterval(interval);
      resolve(executionAsyncId());
    }, 2);
  });
  await sleep(5);
  await sleep(5);
  assert.deepEqual(resources.get(id).events, ['before', 'after', 'before', 'after', 'destroy']);
});

test('a reaction runs as the promise that then returned', async (t) => {
  const resources = record(t);
  const first = Promise.resolve();
  const second = first.then(executionAsyncId);
  const seen = resources.get(await second);
  assert.equal(seen.resource, second);
  assert.equal(resources.get(seen.trigger).resource, first);
  assert.deepEqual(seen.events, ['before', 'resolve', 'after']);
});

test('state passed on in init reaches I/O callbacks and awaits', async (t) => {
  const hook = createHook({ init(id, type, trigger, resource) { resource.request = executionAsyncResource().request; } }).enable();
  t.after(() => hook.disable());
  const handle = (request) => new AsyncResource('request').runInAsyncScope(async () => {
    executionAsyncResource().request = request;
    await sleep(1);
    return new Promise((resolve) => fs.stat('.', () => resolve(executionAsyncResource().request)));
  });
  assert.deepEqual(await Promise.all(['a', 'b'].map(handle)), ['a', 'b']);
});

test('an AsyncResource is left when its function throws', async (t) => {
  const resources = record(t);
  const resource = new AsyncResource('job');
  assert.throws(() => resource.runInAsyncScope(assert.fail));
  resource.emitDestroy();
  await sleep(5);
  await sleep(5);
  assert.deepEqual(resources.get(resource.asyncId()).events, ['before', 'after', 'destroy']);
  assert.throws(() => createHook({ init: 1 }), { code: 'ERR_ASYNC_CALLBACK' });
});

test('v8.promiseHooks follow promises until they are stopped', async () => {
  const events = [];
  const note = (event) => (promise, parent) => events.push({ event, promise, parent });
  const stop = promiseHooks.createHook({ init: note('init'), before: note('before'), after: note('after') });
  const stopSettled = promiseHooks.onSettled(note('settled'));
  const parent = Promise.resolve();
  const child = parent.then(() => {});
  await child;
  stop();
  stopSettled();

  const count = events.length;
  await Promise.resolve();
  const seen = events.filter(({ promise }) => promise === child);
  assert.deepEqual(seen.map(({ event }) => event), ['init', 'before', 'settled', 'after']);
  assert.equal(seen[0].parent, parent);
  assert.equal(events.length, count);
  assert.throws(() => promiseHooks.onInit(async () => {}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('the last resource is destroyed before the process ends', () => {
  const script = `const last = new async_hooks.AsyncResource('last');
    async_hooks.createHook({ destroy: (id) => id === last.asyncId() && fs.writeSync(1, 'destroyed') }).enable();
    last.emitDestroy();`;
  assert.equal(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }), 'destroyed');
});
