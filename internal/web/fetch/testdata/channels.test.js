const assert = require('assert');
const { subscribe } = require('diagnostics_channel');
const { once } = require('events');
const http = require('http');
const { test } = require('node:test');

test('fetch reports each request on the undici channels', async (t) => {
  const server = http.createServer((req, res) => (req.url === '/drop' ? req.socket.destroy() : res.end(req.headers.traceparent)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;

  const seen = new Map();
  for (const name of ['request:create', 'client:sendHeaders', 'request:bodySent', 'request:headers', 'request:trailers', 'request:error']) {
    subscribe(`undici:${name}`, (message) => seen.set(name, message));
  }
  subscribe('undici:request:create', ({ request }) => request.addHeader('traceparent', 'added'));

  assert.equal(await (await fetch(`${origin}/path?query`)).text(), 'added');
  assert.deepEqual([...seen.keys()], ['request:create', 'client:sendHeaders', 'request:bodySent', 'request:headers', 'request:trailers']);
  const { request, response } = seen.get('request:headers');
  assert.equal(request, seen.get('request:create').request);
  assert.deepEqual([request.origin, request.method, request.path, request.completed], [origin, 'GET', '/path?query', true]);
  assert.equal(response.statusCode, 200);
  assert(response.headers.every(Buffer.isBuffer));
  assert.equal(seen.get('client:sendHeaders').socket.remotePort, server.address().port);

  await assert.rejects(fetch(`${origin}/drop`, { method: 'POST' }));
  assert.equal(seen.get('request:error').request.path, '/drop');
});
