// Each job takes a moment if it is linear, and outlasts the test's time limit if it is quadratic.
const assert = require('node:assert');
const { EventEmitter, setMaxListeners } = require('node:events');
const { ServerResponse } = require('node:http');
const { Module } = require('node:module');
const { Readable } = require('node:stream');

const count = 30_000;
function repeat(action) {
  for (let i = 0; i < count; i++) action(i);
}

let fired = 0;
const emitter = new EventEmitter().setMaxListeners(0);
repeat(() => emitter.once('once', () => fired++));
emitter.emit('once');
assert.ok(emitter._events);
repeat(() => emitter.on('exposed', () => fired++));
emitter.emit('exposed');

const target = new EventTarget();
setMaxListeners(0, target);
repeat(() => target.addEventListener('once', () => fired++, { once: true }));
target.dispatchEvent(new Event('once'));
target.dispatchEvent(new Event('once'));
assert.strictEqual(fired, 3 * count);

const response = new ServerResponse({ method: 'GET' });
repeat((i) => response.appendHeader('a', `${i}`));
assert.strictEqual(response.getHeader('a').length, count);

repeat((i) => response.setHeader(`b${i}`, i));
repeat((i) => i === 5 || response.removeHeader(`b${i}`));
assert.deepStrictEqual(response.setHeader('b0', 0).getHeaderNames(), ['a', 'b5', 'b0']);

const readable = new Readable({ read() {}, encoding: 'utf8' });
readable.push(`${'é'.repeat(100 * count)}end`);
repeat(() => readable.read(100));
repeat(() => readable.unshift('a'));
assert.strictEqual(readable.read(), `${'a'.repeat(count)}end`);

repeat((i) => new Module(`${i}`, module));
assert.strictEqual(module.children.length, count);

const headers = new Headers();
repeat((i) => headers.set(`Name-${i}`, i));
repeat((i) => assert.strictEqual(headers.get(`name-${i}`), `${i}`));
headers.set('NAME-1', 'a');
headers.append('name-1', 'b');
headers.delete('name-2');
assert.deepStrictEqual([headers.get('name-1'), headers.has('name-2')], ['a, b', false]);

repeat((i) => performance.mark(`${i}`, { startTime: i }));
repeat((i) => assert.strictEqual(performance.measure('span', `${i}`).startTime, i));
performance.clearMarks('1');
assert.throws(() => performance.measure('span', '1'), { name: 'SyntaxError' });

if (process.versions.gonode) assert.throws(() => require('node:child_process').spawn('true', new Array(2 ** 32 - 1)), /too long/);
