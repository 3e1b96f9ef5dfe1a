const assert = require('node:assert');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test } = require('node:test');

async function echoServer(t) {
  const server = dgram.createSocket('udp4', (message, from) => server.send(message, from.port, from.address));
  t.after(() => server.close());
  await once(server.bind(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

test('a send binds by itself, and joins its parts', async (t) => {
  const client = dgram.createSocket('udp4');
  const port = await echoServer(t);
  client.send(['one ', Buffer.from('datagram')], port, '127.0.0.1');
  const [message, from] = await once(client, 'message');
  assert.deepStrictEqual([`${message}`, from], ['one datagram', { address: '127.0.0.1', family: 'IPv4', port, size: 12 }]);
  client.close();
  assert.throws(() => client.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test('a connected socket sends a slice, and reports one that is too long', async (t) => {
  const client = dgram.createSocket('udp4');
  client.connect(await echoServer(t), '127.0.0.1');
  await once(client, 'connect');
  client.send('abcdef', 2, 3);
  assert.strictEqual(`${(await once(client, 'message'))[0]}`, 'cde');
  assert.strictEqual((await new Promise((resolve) => client.send(Buffer.alloc(70000), resolve))).code, 'EMSGSIZE');
  client.close();
});
