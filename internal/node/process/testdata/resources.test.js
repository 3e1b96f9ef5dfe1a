const assert = require('node:assert');
const net = require('node:net');
const { mustCall } = require('../../../../testdata/must_call.js');

const count = (name) => process.getActiveResourcesInfo().filter((resource) => resource === name).length;
const connections = () => process._getActiveHandles().filter((handle) => handle.remotePort);

const server = net.createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1', mustCall(() => {
  assert.strictEqual(count('TCPServerWrap'), 1);
  assert(process._getActiveHandles().includes(server));
  server.unref();
  assert(!process._getActiveHandles().includes(server));
  assert.strictEqual(count('TCPServerWrap'), 0);
  net.connect(server.address().port, '127.0.0.1').on('data', mustCall(() => {
    assert.strictEqual(count('TCPSocketWrap'), 2);
    assert.strictEqual(connections().length, 2);
    server.close();
  }));
}));
process.on('exit', () => assert.deepStrictEqual(connections(), []));
process.on('exit', () => assert.strictEqual(count('TCPSocketWrap') + count('TCPServerWrap'), 0));

require('node:fs').stat('.', mustCall());
assert.deepStrictEqual(process._getActiveRequests().map((request) => request.constructor.name), ['FSReqCallback']);
assert.strictEqual(count('FSReqCallback'), 1);
process.on('exit', () => assert.strictEqual(count('FSReqCallback'), 0));
