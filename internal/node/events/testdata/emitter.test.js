const assert = require('node:assert');
const EventEmitter = require('node:events');
const { test } = require('node:test');

test('an emit keeps the listeners that it started with', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const second = () => calls.push('second');
  emitter.on('x', () => emitter.off('x', second).on('x', () => calls.push('late')));
  emitter.on('x', second).prependOnceListener('x', () => calls.push('first'));
  emitter.emit('x');
  assert.deepStrictEqual(calls, ['first', 'second']);
  assert.strictEqual(emitter.listenerCount('x'), 2);
});

test('the prototype can be mixed into a function', () => {
  const app = Object.assign(() => {}, EventEmitter.prototype);
  let seen;
  app.once('mount', (value) => { seen = value; });
  assert.strictEqual(app.emit('mount', 7), true);
  assert.strictEqual(app.emit('mount', 8), false);
  assert.strictEqual(seen, 7);
});

test('_events can be read and written', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const listener = () => calls.push('added');
  emitter.on('x', listener);
  assert.strictEqual(emitter._events.x, listener);
  emitter._events.x = [() => calls.push('written'), listener];
  emitter.emit('x');
  assert.deepStrictEqual(calls, ['written', 'added']);
});

test('many event names keep their order', () => {
  const emitter = new EventEmitter();
  const names = Array.from({ length: 200 }, (_, i) => `event ${i}`);
  for (const name of names) emitter.once(name, () => {});
  emitter.emit(names.shift());
  assert.deepStrictEqual(emitter.eventNames(), names);
});

test('an error with no listener is thrown', () => {
  assert.throws(() => new EventEmitter().emit('error', 'text'), { code: 'ERR_UNHANDLED_ERROR', context: 'text' });
});

test('once and on stop at an abort', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const events = EventEmitter.on(emitter, 'x', { signal: controller.signal });
  const never = EventEmitter.once(emitter, 'y', { signal: controller.signal });
  emitter.emit('x', 1, 2);
  controller.abort('enough');
  await assert.rejects(never, { name: 'AbortError', cause: 'enough' });
  assert.deepStrictEqual((await events.next()).value, [1, 2]);
  await assert.rejects(events.next(), { name: 'AbortError' });
  assert.deepStrictEqual(emitter.eventNames(), []);
});

test('an event target honours once, signal and stopImmediatePropagation', () => {
  const target = new EventTarget();
  const controller = new AbortController();
  const calls = [];
  target.addEventListener('x', () => calls.push('signal'), { signal: controller.signal });
  target.addEventListener('x', (event) => event.stopImmediatePropagation(), { once: true });
  target.addEventListener('x', (event) => calls.push(event.detail));
  target.dispatchEvent(new CustomEvent('x', { detail: 1 }));
  controller.abort();
  target.dispatchEvent(new CustomEvent('x', { detail: 2 }));
  assert.deepStrictEqual(calls, ['signal', 2]);
  assert.strictEqual(AbortSignal.any([controller.signal]).reason.code, DOMException.ABORT_ERR);
});
