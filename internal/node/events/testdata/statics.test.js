const assert = require('node:assert');
const EventEmitter = require('node:events');
const { test } = require('node:test');

const { addAbortListener, getEventListeners, getMaxListeners, on, once, setMaxListeners } = EventEmitter;

test('too many listeners cause one warning', async () => {
  const emitter = new EventEmitter();
  setMaxListeners(1, emitter);
  assert.strictEqual(getMaxListeners(emitter), 1);
  for (let i = 0; i < 3; i++) emitter.on('ping', () => {});
  const [{ name, count }] = await once(process, 'warning');
  assert.deepStrictEqual([name, count], ['MaxListenersExceededWarning', 2]);
  assert.strictEqual(getEventListeners(emitter, 'ping').length, 3);
  assert.strictEqual(emitter.rawListeners('ping').length, 3);
});

test('the rejection of a listener becomes an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true }).on('ping', () => Promise.reject(new Error('rejected')));
  emitter.emit('ping');
  assert.strictEqual((await once(emitter, 'error'))[0].message, 'rejected');
});

test('on yields events until one that closes it', async () => {
  const emitter = new EventEmitter();
  const events = on(emitter, 'ping', { close: ['done'] });
  emitter.emit('ping', 1);
  emitter.emit('ping', 2);
  emitter.emit('done');
  assert.deepStrictEqual(await Array.fromAsync(events), [[1], [2]]);
  assert.deepStrictEqual(emitter.eventNames(), []);
});

test('an abort listener runs unless it has been disposed of', () => {
  const controller = new AbortController();
  const calls = [];
  addAbortListener(controller.signal, () => calls.push('kept'));
  addAbortListener(controller.signal, () => calls.push('disposed'))[Symbol.dispose]();
  controller.abort();
  assert.deepStrictEqual(calls, ['kept']);
});
