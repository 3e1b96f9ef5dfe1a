const assert = require('node:assert');
const cluster = require('node:cluster');
const { once } = require('node:events');
const tls = require('node:tls');
const { mustCall } = require('../../../../testdata/must_call.js');

// With the same keys, a client can resume its session with any worker.
async function compareKeys() {
  const keys = await Promise.all([cluster.fork(), cluster.fork()].map(async (worker) => (await once(worker, 'message'))[0]));
  assert.strictEqual(keys[0].length, 96);
  assert.strictEqual(keys[0], keys[1]);
  cluster.disconnect();
}

if (cluster.isPrimary) {
  compareKeys().then(mustCall());
} else {
  const server = tls.createServer().listen(0, '127.0.0.1', () => process.send(server.getTicketKeys().toString('hex')));
}
