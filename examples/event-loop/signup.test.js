const assert = require('node:assert');
const { once } = require('node:events');
const { createServer } = require('node:http');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');

const randomBytes = promisify(require('node:crypto').randomBytes);
const users = new Map();

async function signUp(request, response) {
  if (users.has(request.url)) return response.writeHead(409).end();
  const key = await randomBytes(16);
  users.set(request.url, key);
  return response.writeHead(201).end();
}

test('a name can be taken only once', async (t) => {
  const server = createServer(signUp).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const post = () => fetch(`http://127.0.0.1:${server.address().port}/ada`, { method: 'POST' });

  const responses = await Promise.all([post(), sleep(20).then(post)]);

  const created = responses.filter((response) => response.status === 201);
  assert.equal(created.length, 1);
});
