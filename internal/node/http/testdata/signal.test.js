const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');

test("a request's signal aborts when the client leaves", async () => {
  const server = http.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = http.get({ host: '127.0.0.1', port: server.address().port }).on('error', () => {});
  const [request] = await once(server, 'request');
  assert.strictEqual(request.signal, request.signal);
  assert.strictEqual(request.signal.aborted, false);
  client.destroy();
  await once(request.signal, 'abort');
  server.close();
});

test('the signal of a destroyed message has aborted', () => {
  assert.strictEqual(new http.IncomingMessage().destroy().signal.aborted, true);
});
