// A server stops reading from a client that gets too far ahead, and goes on when it catches up.
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const { Duplex } = require('node:stream');
const { setImmediate } = require('node:timers/promises');
const { mustCall } = require('../../../../testdata/must_call.js');

async function pipeline(count, body) {
  const request = `POST / HTTP/1.1\r\nHost: a\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  const waiting = [];
  const server = http.createServer((_req, res) => waiting.push(res));
  server.emit('connection', socket);
  for (let i = 0; i < count; i++) socket.push(request);
  await setImmediate();
  const taken = waiting.length;

  for (let i = 0; i < count; i++) {
    if (waiting.length === 0) await once(server, 'request');
    await once(waiting.shift().end(), 'finish');
  }
  socket.destroy();
  return taken;
}

(async () => {
  // Node has neither limit.
  const limited = Boolean(process.versions.gonode);
  assert.strictEqual(await pipeline(1100, '') < 1100, limited);
  assert.strictEqual(await pipeline(200, 'a'.repeat(10_000)) < 200, limited);
})().then(mustCall());
