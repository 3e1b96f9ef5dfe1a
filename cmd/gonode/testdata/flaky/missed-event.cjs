const { once } = require('node:events');
const fs = require('node:fs/promises');
const http = require('node:http');
const { test } = require('node:test');

test('hears the response', async (t) => {
  const server = http.createServer((request, response) => response.end()).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');

  const request = http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (response) => response.resume());
  await fs.stat('.');
  await once(request, 'response');
});
