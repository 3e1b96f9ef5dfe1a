const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { listen, connect, serve } = require('./loopback.js');

const [HEADERS, RST_STREAM, SETTINGS, PING, CONTINUATION] = [1, 3, 4, 6, 9];
const GET = [0x82, 0x86, 0x84, 0x01, 0x01, 0x61]; // GET http://a/, in HPACK
const onlyGonode = { skip: !process.versions.gonode };

function frame(type, flags, stream, payload = []) {
  const bytes = Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, 0, ...payload]);
  bytes.writeUInt32BE(stream, 5);
  return bytes;
}

const floods = {
  'too many reset streams': (id) => [frame(HEADERS, 4, id, GET), frame(RST_STREAM, 0, id, [0, 0, 0, 8])],
  'too many CONTINUATION frames': (id) => [id === 1 ? frame(HEADERS, 0, 1, GET) : frame(CONTINUATION, 0, 1)],
  'too many settings': () => [frame(SETTINGS, 0, 0)],
};

// Sends a flood and reads nothing. The server must end that session, and go on serving others.
async function survive(t, reason, send) {
  const server = http2.createServer((req, res) => res.end('served'));
  const client = await connect(t, server);
  const peer = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
  t.after(() => peer.destroy());
  peer.write('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
  peer.write(frame(SETTINGS, 0, 0));
  send(peer);
  const [error] = await once(server, 'sessionError');
  assert.deepStrictEqual([error.code, error.reason], ['ERR_HTTP2_ERROR', reason]);
  assert.strictEqual(await text(client.request()), 'served');
}

for (const [reason, framesFor] of Object.entries(floods)) {
  test(reason, onlyGonode, (t) => survive(t, reason, (peer) => {
    peer.write(Buffer.concat(Array.from({ length: 3000 }, (_, i) => framesFor(2 * i + 1)).flat()));
  }));
}

test('pings whose answers are never read', onlyGonode, (t) => survive(t, 'too many unread replies', (peer) => {
  const pings = Buffer.alloc(17 * 2_000_000, frame(PING, 0, 0, Array(8).fill(0))); // more than the kernel holds
  peer.write(pings);
}));

test('too many headers fail only their stream', async (t) => {
  const client = await serve(t, (stream) => stream.end('served'));
  await assert.rejects(text(client.request({ many: Array(200).fill('a') })), { message: /NGHTTP2_ENHANCE_YOUR_CALM/ });
  assert.strictEqual(await text(client.request()), 'served');
});

test('a block that is too large to send is a frameError', async (t) => {
  const client = await serve(t, assert.fail);
  const request = client.request({ large: 'a'.repeat(70_000) }).on('error', () => {});
  const [type, code] = await once(request, 'frameError');
  assert.deepStrictEqual([type, code], [HEADERS, http2.constants.NGHTTP2_FRAME_SIZE_ERROR]);
});

test('a slow reader keeps a response whose connection has closed', onlyGonode, async (t) => {
  const server = http2.createServer().on('stream', (stream) => {
    stream.end('x'.repeat(50_000));
    stream.session.close();
  });
  const client = http2.connect(`http://127.0.0.1:${await listen(t, server)}`);
  const request = client.request().pause();
  await once(client, 'close');
  await sleep(1);
  assert.strictEqual((await text(request)).length, 50_000);
});
