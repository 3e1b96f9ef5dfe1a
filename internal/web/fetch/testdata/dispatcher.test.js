'use strict';
const assert = require('node:assert');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

// None of these requests leaves the process.
const origin = 'http://127.0.0.1:8000';

function dispatcherOf(answer) {
  return {
    dispatch(options, handler) {
      handler.onConnect((reason) => handler.onError(reason));
      const reply = (status, fields, body) => {
        handler.onHeaders(status, fields.map((field) => Buffer.from(field)), () => {}, 'Fine');
        if (body) handler.onData(Buffer.from(body));
        handler.onComplete([]);
      };
      Promise.resolve().then(() => answer(options, reply)).catch((err) => handler.onError(err));
      return true;
    },
  };
}

const echo = dispatcherOf(async ({ origin, path, method, headers, body }, reply) => {
  if (path === '/old') return reply(302, ['location', '/new', 'content-length', '0']);
  const sent = Buffer.isBuffer(body) ? body : body && await text(body);
  reply(201, ['x-seen', `${method} ${origin}${path}`], `${headers['x-note']} ${sent}`);
});

test('a dispatcher carries the request', async () => {
  for (const body of ['words', new Blob(['words']).stream()]) {
    const response = await fetch(`${origin}/a?b`, { dispatcher: echo, method: 'PUT', headers: { 'x-note': 'hi' }, body, duplex: 'half' });
    assert.deepStrictEqual([response.status, response.statusText, response.headers.get('x-seen')], [201, 'Fine', `PUT ${origin}/a?b`]);
    assert.strictEqual(await response.text(), 'hi words');
  }
});

test('a Request keeps its dispatcher, through redirects', async () => {
  const response = await fetch(new Request(`${origin}/old`, { dispatcher: echo }));
  assert.deepStrictEqual([response.url, response.status], [`${origin}/new`, 201]);
});

test('failures and aborts', async () => {
  const cause = new Error('no route');
  await assert.rejects(fetch(origin, { dispatcher: dispatcherOf(() => Promise.reject(cause)) }), { message: 'fetch failed', cause });
  const controller = new AbortController();
  await assert.rejects(fetch(origin, { dispatcher: dispatcherOf(() => controller.abort()), signal: controller.signal }), { name: 'AbortError' });
});

test('the global dispatcher', async () => {
  globalThis[Symbol.for('undici.globalDispatcher.1')] = echo;
  assert.strictEqual((await fetch(origin)).status, 201);
});
