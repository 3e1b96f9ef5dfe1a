const assert = require('node:assert');
const net = require('node:net');
const { mustCall } = require('../../../../testdata/must_call.js');

const count = (name) => process.getActiveResourcesInfo().filter((resource) => resource === name).length;

const server = net.createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1', mustCall(() => {
  assert.strictEqual(count('TCPServerWrap'), 1);
  server.unref();
  assert.strictEqual(count('TCPServerWrap'), 0);
  net.connect(server.address().port, '127.0.0.1').on('data', mustCall(() => {
    assert.strictEqual(count('TCPSocketWrap'), 2);
    server.close();
  }));
}));
process.on('exit', () => assert.strictEqual(count('TCPSocketWrap') + count('TCPServerWrap'), 0));
