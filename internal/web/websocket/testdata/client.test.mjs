import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { mustCall } from '../../../../testdata/must_call.js';

// The server sends a fragmented greeting, and then ends with what the path spells in hex.
const server = http.createServer().on('upgrade', (request, socket) => {
  const accept = createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  socket.write(Buffer.from('010168800169', 'hex'));
  socket.on('error', () => {}).once('data', mustCall((frame) => {
    assert.strictEqual(String.fromCharCode(frame[6] ^ frame[2]), '!');
    socket.end(Buffer.from(request.url.slice(1), 'hex'));
  }));
}).listen(0, '127.0.0.1');
await once(server, 'listening');

function converse(ending) {
  const seen = [];
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}/${ending}`);
  socket.onmessage = ({ data }) => {
    seen.push(data);
    socket.send('!');
  };
  return new Promise((resolve) => {
    socket.onclose = ({ code, reason }) => resolve([...seen, code, reason]);
  });
}

assert.deepStrictEqual(await converse('880403e86f6b'), ['hi', 1000, 'ok']);
assert.deepStrictEqual(await converse('8300'), ['hi', 1006, '']);
assert.throws(() => new WebSocket('ftp://127.0.0.1'), { name: 'SyntaxError' });
server.close();
