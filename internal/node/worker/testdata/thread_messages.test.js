// postMessageToThread, which needs no port.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, postMessageToThread, threadId } = require('node:worker_threads');
const { mustCall } = require('../../../../testdata/must_call.js');

async function main() {
  const worker = new Worker(__filename);
  await once(worker, 'message');

  await assert.rejects(postMessageToThread(threadId, 'a'), { code: 'ERR_WORKER_MESSAGING_SAME_THREAD' });
  await assert.rejects(postMessageToThread(worker.threadId + 1, 'a'), { code: 'ERR_WORKER_MESSAGING_FAILED' });
  await assert.rejects(postMessageToThread(worker.threadId, 'throw'), { code: 'ERR_WORKER_MESSAGING_ERRORED' });

  const [[echo]] = await Promise.all([once(worker, 'message'), postMessageToThread(worker.threadId, new Set([1]))]);
  assert.deepEqual(echo, { value: new Set([1]), source: threadId });
  await worker.terminate();
}

if (isMainThread) {
  main().then(mustCall());
} else {
  process.on('workerMessage', (value, source) => {
    if (value === 'throw') throw new Error('refused');
    parentPort.postMessage({ value, source });
  });
  parentPort.ref();
  parentPort.postMessage('ready');
}
