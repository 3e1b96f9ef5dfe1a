const assert = require('node:assert');
const { Readable, Writable, Duplex, Transform, PassThrough, compose } = require('node:stream');
const { text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { inherits } = require('node:util');

test('read(n) joins and splits chunks', () => {
  const stream = new Readable({ read() {} });
  for (const chunk of ['ab', 'cde', 'f']) stream.push(chunk);
  assert.deepStrictEqual([1, 3, 5].map((n) => stream.read(n)?.toString()), ['a', 'bcd', undefined]);
  stream.unshift('d');
  assert.strictEqual(stream.read().toString(), 'def');
});

test('a character split across chunks is decoded whole', async () => {
  const bytes = [...Buffer.from('é🎉')].map((byte) => Buffer.of(byte));
  const chunks = await Readable.from(bytes, { objectMode: false }).setEncoding('utf8').toArray();
  assert.strictEqual(chunks.join(''), 'é🎉');
});

test('a slow sink holds the source back', async () => {
  let produced = 0;
  let consumed = 0;
  const source = new Readable({ objectMode: true, highWaterMark: 2, read() { this.push(produced < 100 ? produced++ : null); } });
  const sink = new Writable({
    objectMode: true,
    highWaterMark: 2,
    write(_, __, done) {
      assert.ok(produced - ++consumed < 8);
      setImmediate(done);
    },
  });
  await finished(source.pipe(sink));
  assert.strictEqual(consumed, 100);
});

test('corked writes reach writev together', async () => {
  const batches = [];
  const sink = new Writable({ writev(chunks, done) { batches.push(chunks.map(({ chunk }) => `${chunk}`)); done(); } });
  sink.cork();
  sink.write('a');
  await finished(sink.end('b'));
  assert.deepStrictEqual(batches, [['a', 'b']]);
});

test('old-style subclasses work', async () => {
  function Upper() { Transform.call(this); }
  inherits(Upper, Transform);
  Upper.prototype._transform = (chunk, _, done) => done(null, chunk.toString().toUpperCase());
  Upper.prototype._flush = (done) => done(null, '!');
  assert.strictEqual(await text(new Upper().end('hi')), 'HI!');
  assert.ok(new Upper() instanceof Writable);
});

test('a pipeline destroys every stage when one fails', async () => {
  const stages = [Readable.from(['a', 'b']), new PassThrough(), new Writable({ write: (_, __, done) => done(new Error('full')) })];
  await assert.rejects(pipeline(stages), { message: 'full' });
  assert.deepStrictEqual(stages.map((stage) => stage.destroyed), [true, true, true]);
});

test('finished waits for a slow close', async () => {
  const sink = new Writable({ write: (_, __, done) => done(), destroy: (error, done) => setImmediate(done, error) });
  await finished(sink.end('a'));
  assert.strictEqual(sink.closed, true);
});

test('leaving for await destroys the stream', async () => {
  const stream = Readable.from([1, 2, 3]);
  for await (const value of stream) if (value === 2) break;
  assert.strictEqual(stream.destroyed, true);
});

test('generators and operators compose', async () => {
  const doubler = compose(async function* (source) { for await (const n of source) yield n * 2; }, Duplex.from(new PassThrough({ objectMode: true })));
  const result = await Readable.from([1, 2, 3, 4]).compose(doubler).filter((n) => n > 2).map(async (n) => n + 1, { concurrency: 2 }).take(2).toArray();
  assert.deepStrictEqual(result, [5, 7]);
});
