const assert = require('node:assert');
const { once } = require('node:events');
const { test } = require('node:test');
const { locks, Worker } = require('node:worker_threads');

// Takes a lock, which is held until the result's release is called.
async function hold(name, options = {}) {
  const granted = Promise.withResolvers();
  const released = Promise.withResolvers();
  const done = locks.request(name, options, () => {
    granted.resolve();
    return released.promise;
  });
  await granted.promise;
  return { done, release: released.resolve };
}

test('requests are served in order, and readers together', async () => {
  const first = await hold('order');
  const log = [];
  const request = (label, mode) => navigator.locks.request('order', { mode }, async (lock) => {
    log.push(`${label} ${lock.mode}`);
    await new Promise(setImmediate);
    log.push(`${label} ends`);
    return label;
  });
  const results = Promise.all([request('a', 'shared'), request('b', 'shared'), request('c', 'exclusive')]);
  const { held, pending } = await locks.query();
  assert.deepStrictEqual([held.length, pending.map(({ mode }) => mode)], [1, ['shared', 'shared', 'exclusive']]);

  first.release();
  assert.deepStrictEqual(await results, ['a', 'b', 'c']);
  assert.deepStrictEqual(log, ['a shared', 'b shared', 'a ends', 'b ends', 'c exclusive', 'c ends']);
});

test('a request can give up, be aborted, or steal', async () => {
  const first = await hold('impatient');
  assert.strictEqual(await locks.request('impatient', { ifAvailable: true }, (lock) => lock), null);

  const controller = new AbortController();
  const aborted = locks.request('impatient', { signal: controller.signal }, assert.fail);
  controller.abort(new Error('enough'));
  await assert.rejects(aborted, /enough/);

  const robbed = assert.rejects(first.done, { name: 'AbortError' });
  assert.strictEqual(await locks.request('impatient', { steal: true }, (lock) => lock.name), 'impatient');
  await robbed;
  first.release();
});

test('a callback that fails releases its lock', async () => {
  await assert.rejects(locks.request('throwing', async () => { throw new Error('oops'); }), /oops/);
  assert.strictEqual(await locks.request('throwing', () => 'again'), 'again');
  await assert.rejects(locks.request('-reserved', () => {}), { name: 'NotSupportedError' });
});

test('threads share locks', async () => {
  const worker = new Worker(`
    const { locks, parentPort } = require('node:worker_threads');
    parentPort.on('message', () => {});
    locks.request('threads', () => new Promise((resolve) => {
      parentPort.once('message', resolve).postMessage('held');
    }));
  `, { eval: true });
  await once(worker, 'message');
  assert.strictEqual(await locks.request('threads', { ifAvailable: true }, (lock) => lock), null);

  const waiting = locks.request('threads', () => 'mine');
  worker.postMessage('release');
  assert.strictEqual(await waiting, 'mine');
  await worker.terminate();
});

test('a worker that ends releases its locks', async () => {
  const worker = new Worker('navigator.locks.request("left", () => new Promise(() => {}))', { eval: true });
  await once(worker, 'exit');
  assert.strictEqual(await locks.request('left', { ifAvailable: true }, (lock) => lock?.name), 'left');
});
