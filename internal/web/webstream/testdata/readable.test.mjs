// Byte streams, tees and iteration.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mustCall, mustNotCall } from '../../../../testdata/must_call.js';

function bytesOf(...chunks) {
  return new ReadableStream({
    type: 'bytes',
    start(controller) {
      for (const chunk of chunks) controller.enqueue(Uint8Array.from(chunk));
      controller.close();
    },
  });
}

test('a reader that brings its own buffer gets whole elements, across chunks', async () => {
  const reader = bytesOf([1], [1, 2], [2, 3, 3]).getReader({ mode: 'byob' });
  assert.deepEqual([...(await reader.read(new Uint16Array(2))).value], [0x101, 0x202]);
  assert.deepEqual([...(await reader.read(new Uint8Array(8))).value], [3, 3]);
  assert.deepEqual(await reader.read(new Uint8Array(8)), { value: new Uint8Array(0), done: true });
});

test('a read waits for its minimum, which the source writes in place', async () => {
  let next = 0;
  const pull = mustCall(({ byobRequest }) => {
    byobRequest.view[0] = ++next;
    byobRequest.respond(1);
  }, 3);
  const buffer = new Uint8Array(5);
  const { value } = await new ReadableStream({ type: 'bytes', pull }).getReader({ mode: 'byob' }).read(buffer, { min: 3 });
  assert.deepEqual([...value], [1, 2, 3]);
  assert.equal(buffer.byteLength, 0);
});

test('a source may answer with a new view of the same memory', async () => {
  const pull = mustCall(({ byobRequest }) => {
    assert.throws(() => byobRequest.respond(9), RangeError);
    assert.throws(() => byobRequest.respondWithNewView(byobRequest.view.subarray(1)), RangeError);
    byobRequest.respondWithNewView(byobRequest.view.subarray(0, 2).fill(7));
  });
  const { value } = await new ReadableStream({ type: 'bytes', autoAllocateChunkSize: 4, pull }).getReader().read();
  assert.deepEqual([...value], [7, 7]);
});

test('a stream that ends inside an element is an error', async () => {
  await assert.rejects(bytesOf([1]).getReader({ mode: 'byob' }).read(new Uint16Array(1)), TypeError);
});

test('a tee cancels its source when both branches have', async () => {
  const cancel = mustCall((reasons) => assert.deepEqual(reasons, ['left', 'right']));
  const [left, right] = new ReadableStream({ cancel }).tee();
  await Promise.all([left.cancel('left'), right.cancel('right')]);
});

test('each branch of a byte stream has its own copy', async () => {
  const [left, right] = bytesOf([1, 2]).tee();
  (await left.getReader().read()).value.fill(0);
  assert.deepEqual([...(await right.getReader().read()).value], [1, 2]);
});

test('leaving a loop cancels the stream, unless it is told not to', async () => {
  const endless = (cancel) => new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel });
  for await (const chunk of endless(mustCall())) if (chunk) break;

  const kept = endless(mustNotCall());
  for await (const chunk of kept.values({ preventCancel: true })) if (chunk) break;
  assert.deepEqual(await kept.getReader().read(), { value: 1, done: false });
});

test('cancelling a stream ends the generator behind it', async () => {
  const cleanUp = mustCall();
  async function* count() {
    try {
      for (let n = 0; ; n++) yield n;
    } finally {
      cleanUp();
    }
  }
  const reader = ReadableStream.from(count()).getReader();
  assert.equal((await reader.read()).value, 0);
  await reader.cancel();
  assert.throws(() => ReadableStream.from(1), TypeError);
});
