const assert = require('node:assert');
const { getEventListeners } = require('node:events');
const { inspect } = require('node:util');

// Listeners that come and go during a dispatch.
{
  const target = new EventTarget();
  const seen = [];
  const listeners = Array.from({ length: 8 }, (_, i) => () => {
    seen.push(i);
    if (i === 0) for (const later of listeners.slice(1, 7)) target.removeEventListener('x', later);
  });
  for (const listener of [...listeners, listeners[7]]) target.addEventListener('x', listener);
  target.addEventListener('x', { handleEvent: (event) => seen.push(event.target === target) }, { once: true });
  target.dispatchEvent(new Event('x'));
  target.dispatchEvent(new Event('x'));
  assert.deepStrictEqual(seen, [0, 7, true, 0, 7]);
  assert.strictEqual(getEventListeners(target, 'x').length, 2);
}

// Every dependent signal has aborted before any listener runs.
{
  const controller = new AbortController();
  const first = AbortSignal.any([controller.signal]);
  const second = AbortSignal.any([first, controller.signal]);
  const seen = [];
  controller.signal.onabort = () => seen.push(`source ${second.aborted}`);
  second.addEventListener('abort', (event) => seen.push(`second ${event.isTrusted} ${second.reason}`));
  new EventTarget().addEventListener('x', () => {}, { signal: first });
  controller.abort('why');
  assert.deepStrictEqual(seen, ['source true', 'second true why']);
}

const before = performance.now();
const { timeStamp } = new Event('x');
assert.ok(before <= timeStamp && timeStamp <= performance.now());
assert.strictEqual(inspect(new AbortController()), 'AbortController { signal: AbortSignal { aborted: false } }');
