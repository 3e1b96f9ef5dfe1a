// Native state and replaced methods are found wherever a property would be.
const assert = require('node:assert');
const EventEmitter = require('node:events');
const { Readable } = require('node:stream');

function heard(listenOn, emitOn) {
  let count = 0;
  listenOn.on('ping', () => count++);
  emitOn.emit('ping');
  return count;
}

const real = new EventEmitter();
assert.strictEqual(heard(new Proxy(real, {}), real), 1);
assert.strictEqual(heard(new Proxy({}, { get: (_, key) => real[key] }), real), 1);
assert.strictEqual(heard(Object.create(real), real), 1);

const mixed = Object.assign({}, { on: EventEmitter.prototype.on, emit: EventEmitter.prototype.emit });
assert.strictEqual(heard(new Proxy(mixed, {}), mixed), 1);

// A method is replaced, shadowed and restored after many lookups have found the built-in one.
function pauseEvents() {
  const seen = [];
  const stream = new Readable();
  stream.seen = seen;
  stream.pause();
  return seen;
}
for (let i = 0; i < 1000; i++) assert.deepStrictEqual(pauseEvents(), []);
const { emit } = EventEmitter.prototype;
function spy(name) {
  this.seen?.push(name);
  return emit.call(this, name);
}
Readable.prototype.emit = spy;
assert.deepStrictEqual(pauseEvents(), ['pause']);
delete Readable.prototype.emit;
assert.deepStrictEqual(pauseEvents(), []);
Object.defineProperty(EventEmitter.prototype, 'emit', { value: spy });
assert.deepStrictEqual(pauseEvents(), ['pause']);
EventEmitter.prototype.emit = emit;
assert.deepStrictEqual(pauseEvents(), []);
