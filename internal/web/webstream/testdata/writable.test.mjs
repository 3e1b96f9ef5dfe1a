// Writable and transform streams, and what a pipe does when either end fails.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { MessageChannel } from 'node:worker_threads';
import { mustCall, mustNotCall } from '../../../../testdata/must_call.js';

const failure = new Error('failure');
const isFailure = (error) => error === failure;
const fail = () => Promise.reject(failure);
const expectsFailure = () => mustCall((reason) => assert.equal(reason, failure));

test('a writer is not ready while its queue is full', async () => {
  const finish = Promise.withResolvers();
  const writer = new WritableStream({ write: () => finish.promise }, new CountQueuingStrategy({ highWaterMark: 2 })).getWriter();
  writer.write('a');
  writer.write('b');
  assert.equal(writer.desiredSize, 0);
  assert.equal(await Promise.race([writer.ready, turn('waiting')]), 'waiting');
  finish.resolve();
  await writer.ready;
  await writer.close();
  await assert.rejects(writer.write('late'), TypeError);
});

test('an abort signals the sink at once, and waits for the write in flight', async () => {
  const finish = Promise.withResolvers();
  let signal;
  const writer = new WritableStream({
    start(controller) {
      signal = controller.signal;
    },
    write: mustCall(() => finish.promise),
    abort: expectsFailure(),
  }).getWriter();
  await turn();

  const inFlight = writer.write('a');
  const queued = writer.write('b');
  const aborted = writer.abort(failure);
  assert.equal(signal.reason, failure);
  assert.equal(writer.desiredSize, null);
  finish.resolve();
  await Promise.all([inFlight, aborted, assert.rejects(queued, isFailure), assert.rejects(writer.closed, isFailure)]);
});

test('a sink that fails to close errors the stream', async () => {
  const stream = new WritableStream({ close: fail });
  await assert.rejects(stream.close(), isFailure);
  await assert.rejects(stream.getWriter().closed, isFailure);
});

test('a locked stream obeys only its writer', async () => {
  const stream = new WritableStream({ abort: expectsFailure() });
  const writer = stream.getWriter();
  assert.throws(() => stream.getWriter(), TypeError);
  await assert.rejects(stream.abort(), TypeError);
  await assert.rejects(stream.close(), TypeError);

  writer.releaseLock();
  assert.equal(stream.locked, false);
  assert.throws(() => writer.desiredSize, TypeError);
  await assert.rejects(writer.write('a'), TypeError);
  await assert.rejects(writer.close(), TypeError);
  await stream.abort(failure);
});

test('a chunk with a bad size errors the stream', async () => {
  const writer = new WritableStream({}, { size: () => -1 }).getWriter();
  await assert.rejects(writer.write('a'), RangeError);
  await assert.rejects(writer.closed, RangeError);
});

test('a transformer that throws errors both sides', async () => {
  const { readable, writable } = new TransformStream({ transform: fail });
  await Promise.all([assert.rejects(writable.getWriter().write('a'), isFailure), assert.rejects(text(readable), isFailure)]);
});

test('terminate ends the output and refuses more input', async () => {
  const { readable, writable } = new TransformStream({
    transform(chunk, controller) {
      controller.enqueue(chunk);
      controller.terminate();
    },
  });
  const writer = writable.getWriter();
  writer.write('only');
  assert.equal(await text(readable), 'only');
  await assert.rejects(writer.write('more'), TypeError);
});

test('giving up on one side of a transform reaches the other', async () => {
  const cancelled = new TransformStream({ cancel: expectsFailure() });
  await cancelled.readable.cancel(failure);
  await assert.rejects(cancelled.writable.getWriter().closed, isFailure);

  const aborted = new TransformStream({ cancel: expectsFailure() });
  await aborted.writable.abort(failure);
  await assert.rejects(text(aborted.readable), isFailure);
});

test('a pipe carries a failure to the other end, unless it is told not to', async () => {
  const broken = () => new ReadableStream({ pull: fail });
  const endless = (cancel) => new ReadableStream({ pull: (controller) => controller.enqueue('a'), cancel });

  await assert.rejects(broken().pipeTo(new WritableStream({ abort: expectsFailure() })), isFailure);
  await assert.rejects(broken().pipeTo(new WritableStream({ abort: mustNotCall() }), { preventAbort: true }), isFailure);
  await assert.rejects(endless(expectsFailure()).pipeTo(new WritableStream({ write: fail })), isFailure);
  await assert.rejects(endless(mustNotCall()).pipeTo(new WritableStream({ write: fail }), { preventCancel: true }), isFailure);
});

test('a signal stops a pipe, and both of its ends', async () => {
  const controller = new AbortController();
  const source = new ReadableStream({ cancel: expectsFailure() });
  const piped = source.pipeTo(new WritableStream({ abort: expectsFailure() }), { signal: controller.signal });
  await turn();
  controller.abort(failure);
  await assert.rejects(piped, isFailure);
  assert.equal(source.locked, false);
});

test('a stream that is sent through a port still delivers', async (t) => {
  const { port1, port2 } = new MessageChannel();
  t.after(() => port2.close());
  const stream = ReadableStream.from(['sent ', 'across']);
  port1.postMessage(stream, [stream]);
  assert.equal(stream.locked, true);
  const received = await new Promise((resolve) => port2.once('message', resolve));
  assert.equal(await text(received), 'sent across');
});
