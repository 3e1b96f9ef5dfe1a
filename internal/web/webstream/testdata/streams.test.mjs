import assert from 'node:assert';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

const collect = (stream) => Array.fromAsync(stream);

// Both branches of a tee see every chunk, through a transform.
const doubled = ReadableStream.from([1, 2, 3]).pipeThrough(new TransformStream({
  transform: (chunk, controller) => controller.enqueue(chunk * 2),
}));
assert.deepStrictEqual(await Promise.all(doubled.tee().map(collect)), [[2, 4, 6], [2, 4, 6]]);

// A reader's own buffer is filled with whole elements, and is detached.
const bytes = new ReadableStream({
  type: 'bytes',
  pull(controller) {
    controller.byobRequest.view[0] = 1;
    controller.byobRequest.respond(1);
  },
});
const lent = new Uint16Array(4);
const { value } = await bytes.getReader({ mode: 'byob' }).read(lent, { min: 2 });
assert.deepStrictEqual([[...value], lent.length], [[257, 257], 0]);

// A failing sink cancels the source, and frees both.
let cancelled;
const endless = new ReadableStream({ pull: (c) => c.enqueue('x'), cancel: (reason) => { cancelled = reason; } });
await assert.rejects(endless.pipeTo(new WritableStream({ write() { throw new Error('full'); } })), /full/);
assert.deepStrictEqual([cancelled.message, endless.locked], ['full', false]);

// Text survives compression and the adapters, even with a split surrogate pair.
const coded = Readable.toWeb(Readable.from(['a\ud83c', '\udf89b']))
  .pipeThrough(new TextEncoderStream())
  .pipeThrough(new CompressionStream('gzip'))
  .pipeThrough(new DecompressionStream('gzip'));
assert.strictEqual(await text(Readable.fromWeb(coded)), 'a🎉b');

const seen = [];
await new Blob(['ab']).stream().pipeTo(Writable.toWeb(new Writable({
  write(chunk, _encoding, callback) {
    seen.push(`${chunk}`);
    callback();
  },
})));
assert.deepStrictEqual(seen, ['ab']);

// A released writer's promises reject with one error, however late they are read.
{
  const released = new WritableStream().getWriter();
  released.releaseLock();
  const [ready, closed] = await Promise.allSettled([released.ready, released.closed]);
  assert.strictEqual(ready.reason.code, 'ERR_INVALID_STATE');
  assert.strictEqual(ready.reason, closed.reason);
}
