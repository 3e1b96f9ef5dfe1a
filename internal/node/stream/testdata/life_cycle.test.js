const assert = require('node:assert');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable, addAbortSignal, isErrored, isReadable } = require('node:stream');
const { finished } = require('node:stream/promises');
const { test } = require('node:test');

const failure = async (emitter) => (await once(emitter, 'error'))[0];
const source = (options) => new Readable({ read() {}, ...options });
const sink = (options) => new Writable({ write: (_chunk, _encoding, done) => done(), ...options });

test('misuse of a writable stream has a code', async () => {
  assert.throws(() => sink().write(null), { code: 'ERR_STREAM_NULL_VALUES' });
  assert.throws(() => sink().write(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => sink().write('a', 'morse'), { code: 'ERR_UNKNOWN_ENCODING' });
  assert.throws(() => new Writable().write('a'), { code: 'ERR_METHOD_NOT_IMPLEMENTED' });
  assert.throws(() => new Transform().write('a'), { code: 'ERR_METHOD_NOT_IMPLEMENTED' });
  assert.throws(() => sink({ highWaterMark: -1 }), { code: 'ERR_INVALID_ARG_VALUE' });

  assert.strictEqual((await failure(sink().end().end('late'))).code, 'ERR_STREAM_WRITE_AFTER_END');
  const twice = sink({ write: (_chunk, _encoding, done) => [done(), done()] });
  assert.strictEqual((await failure(twice.end('a'))).code, 'ERR_MULTIPLE_CALLBACK');
  const done = sink().end();
  await once(done, 'finish');
  assert.strictEqual((await new Promise((resolve) => done.end(resolve))).code, 'ERR_STREAM_ALREADY_FINISHED');
});

test('a push after the end fails the stream', async () => {
  const readable = source();
  readable.push(null);
  readable.push('late');
  assert.strictEqual((await failure(readable)).code, 'ERR_STREAM_PUSH_AFTER_EOF');
  assert.deepStrictEqual([isErrored(readable), isReadable(readable), readable.readableAborted], [true, false, true]);
});

test('an encoding applies to what is already buffered, across chunks', () => {
  const readable = source();
  for (const byte of Buffer.from('añb')) readable.push(Buffer.of(byte));
  readable.setEncoding('utf8');
  assert.deepStrictEqual([readable.readableEncoding, readable.readableLength, readable.read(2)], ['utf8', 3, 'añ']);
  readable.unshift('<');
  assert.strictEqual(readable.read(), '<b');
});

test('a destroyed stream neither resumes nor pauses', () => {
  const readable = source().destroy();
  assert.strictEqual(readable.resume().readableFlowing, null);
  assert.strictEqual(readable.pause().readableFlowing, null);
});

test('a failure to construct is kept with the error that destroyed the stream', async () => {
  const readable = source({ construct: (done) => setImmediate(done, new Error('construct')) }).destroy(new Error('destroy'));
  assert.deepStrictEqual((await failure(readable)).errors.map(({ message }) => message), ['destroy', 'construct']);
});

test('queued writes learn why the stream was destroyed', async () => {
  const writable = sink().on('error', () => {});
  writable.cork();
  const written = new Promise((resolve) => writable.write('a', resolve));
  assert.deepStrictEqual([writable.writableCorked, writable.writableBuffer.length], [1, 1]);
  writable.destroy(new Error('stopped'));
  assert.strictEqual((await written).message, 'stopped');
});

test('a signal or disposal aborts a stream', async () => {
  assert.strictEqual((await failure(source({ signal: AbortSignal.abort() }))).name, 'AbortError');
  const controller = new AbortController();
  const writable = addAbortSignal(controller.signal, sink());
  controller.abort();
  await assert.rejects(finished(writable), { name: 'AbortError' });

  const disposed = source();
  await disposed[Symbol.asyncDispose]();
  assert.deepStrictEqual([disposed.closed, disposed.errored.name], [true, 'AbortError']);
});

test('a duplex with one side turned off closes with the other', async () => {
  const duplex = new Duplex({ readable: false, write: (_chunk, _encoding, done) => done() });
  assert.strictEqual(duplex.readable, false);
  await once(duplex.end('a'), 'close');
});

test('the state shows pipes, and who they wait for', async () => {
  const readable = source();
  const [full, roomy] = [new PassThrough({ highWaterMark: 1 }), sink()];
  readable.pipe(full);
  readable.pipe(roomy);
  readable.push('abc');
  await once(readable, 'pause');
  assert.deepStrictEqual(readable._readableState.pipes, [full, roomy]);
  assert.deepStrictEqual([...readable._readableState.awaitDrainWriters], [full]);
  readable.unpipe(full);
  assert.strictEqual(readable.isPaused(), false);
});
