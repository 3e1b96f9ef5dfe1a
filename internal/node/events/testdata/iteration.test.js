// events.on, and the lines of a readline interface, which are read in the same way.
const assert = require('node:assert/strict');
const { EventEmitter, on } = require('node:events');
const { createInterface } = require('node:readline');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { mustCall } = require('../../../../testdata/must_call.js');

const done = { value: undefined, done: true };

test('a source is paused above the high mark, and resumed below the low one', async () => {
  const source = Object.assign(new EventEmitter(), { pause: mustCall(), resume: mustCall() });
  const iterator = on(source, 'item', { highWaterMark: 2, lowWaterMark: 2 });
  const queue = iterator[Symbol.for('nodejs.watermarkData')];
  for (const item of [1, 2, 3]) source.emit('item', item, 'more');
  assert.deepEqual([queue.size, queue.low, queue.high, queue.isPaused], [3, 2, 2, true]);

  assert.deepEqual(await iterator.next(), { value: [1, 'more'], done: false });
  assert.equal(queue.isPaused, true);
  await iterator.next();
  assert.equal(queue.isPaused, false);
});

test('an error comes after the lines before it, and only once', async () => {
  const lines = createInterface({ input: new PassThrough() });
  const iterator = lines[Symbol.asyncIterator]();
  lines.write('first\n');
  lines.emit('error', new Error('broken'));

  assert.deepEqual(await iterator.next(), { value: 'first', done: false });
  await assert.rejects(iterator.next(), { message: 'broken' });
  assert.deepEqual(await iterator.next(), done);
  assert.equal(lines.listenerCount('line'), 0);
});

test('more lines than the queue holds all arrive', async () => {
  let count = 0;
  for await (const line of createInterface({ input: new PassThrough().end('line\n'.repeat(3000)) })) {
    assert.equal(line, 'line');
    count++;
  }
  assert.equal(count, 3000);
});

test('return answers the readers that wait', async () => {
  const iterator = on(new EventEmitter(), 'item');
  assert.deepEqual(await Promise.all([iterator.next(), iterator.next(), iterator.return()]), [done, done, done]);
});
