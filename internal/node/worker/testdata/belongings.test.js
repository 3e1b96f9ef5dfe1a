const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { transferableAbortController, transferableAbortSignal } = require('node:util');
const { Worker } = require('node:worker_threads');

const prelude = 'const fs = require("node:fs"), { parentPort, workerData } = require("node:worker_threads");';
const start = (source, options) => new Worker(prelude + source, { eval: true, ...options });

test('an abort follows its signal to a worker', async () => {
  const controller = transferableAbortController();
  const worker = start(`
    parentPort.on('message', () => {}).postMessage(workerData.aborted);
    workerData.onabort = () => parentPort.postMessage(workerData.reason);
  `, { workerData: controller.signal, transferList: [controller.signal] });
  assert.deepStrictEqual(await once(worker, 'message'), [false]);
  controller.abort({ why: 'done' });
  assert.deepStrictEqual(await once(worker, 'message'), [{ why: 'done' }]);
  await worker.terminate();
});

test('a signal that has aborted arrives so', () => {
  const signal = transferableAbortSignal(AbortSignal.abort('early'));
  assert.strictEqual(structuredClone(signal, { transfer: [signal] }).reason, 'early');
  assert.throws(() => transferableAbortSignal({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('an untracked descriptor outlives its worker', async () => {
  const worker = start('parentPort.postMessage(fs.openSync("kept", "w"))', { trackUnmanagedFds: false });
  const [[fd]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
  assert.strictEqual(fs.fstatSync(fd).ino, fs.statSync('kept').ino);
});

test('a worker is warned when it closes a descriptor of another thread', async () => {
  const fd = fs.openSync('lent', 'w');
  const worker = start(`
    process.on('warning', ({ message }) => parentPort.postMessage(message));
    fs.closeSync(workerData);
  `, { workerData: fd, execArgv: ['--no-warnings'] });
  assert.deepStrictEqual(await once(worker, 'message'), [`File descriptor ${fd} closed but not opened in unmanaged mode`]);
});
