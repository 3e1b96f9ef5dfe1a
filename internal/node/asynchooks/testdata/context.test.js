const assert = require('node:assert');
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { execFile } = require('node:child_process');
const http = require('node:http');
const { test } = require('node:test');
const zlib = require('node:zlib');

const storage = new AsyncLocalStorage();
const storeIn = (name, start) => storage.run(name, () => new Promise((resolve) => start(() => resolve(storage.getStore()))));

test('the store follows every kind of callback', async () => {
  const kinds = {
    thenable: (done) => Promise.resolve({ then: done }),
    child: (done) => execFile('true', done),
    zlib: (done) => zlib.gzip('text', done),
    bound: (done) => {
      const bound = AsyncResource.bind(done);
      storage.exit(() => setImmediate(bound));
    },
  };
  const stores = await Promise.all(Object.entries(kinds).map(([name, start]) => storeIn(name, start)));
  assert.deepStrictEqual(stores, Object.keys(kinds));
});

test('a pooled socket does not carry the store of its last request', async () => {
  const server = http.createServer((_, res) => res.end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const get = (done) => http.get({ host: '127.0.0.1', port: server.address().port, agent }, (res) => res.resume().on('end', done));
  assert.deepStrictEqual(await Promise.all(['a', 'b'].map((name) => storeIn(name, get))), ['a', 'b']);
  agent.destroy();
  server.close();
});
