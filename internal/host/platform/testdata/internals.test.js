// The undocumented parts of Node that widely used packages depend on.
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const EventEmitter = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { PassThrough, Readable, duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { inspect } = require('node:util');
const zlib = require('node:zlib');

const { once } = EventEmitter;

function enumerated(object) {
  const keys = [];
  for (const key in object) keys.push(key);
  return keys;
}

function assertEnumerates(object, names) {
  const keys = enumerated(object);
  assert.deepStrictEqual(names.split(' ').filter((name) => !keys.includes(name)), []);
}

async function post(body, handler) {
  const server = http.createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const req = http.request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false }).end(body);
  const [res] = await once(req, 'response');
  const reply = await text(res);
  server.close();
  return { req, reply };
}

test('for…in lists the fields of native objects', async () => {
  assertEnumerates(new EventEmitter(), '_events _eventsCount _maxListeners');
  assertEnumerates(new PassThrough(), '_events _readableState _writableState allowHalfOpen');
  assertEnumerates(new net.Socket(), 'connecting _parent _host server');
  assertEnumerates(new net.Server(), '_connections _handle allowHalfOpen');
  assertEnumerates(zlib.createGzip(), 'bytesWritten _handle _chunkSize _level');
  const { req } = await post('', (incoming, res) => {
    assertEnumerates(incoming, 'socket httpVersion complete rawHeaders url method');
    assertEnumerates(res, 'req statusCode finished sendDate _header');
    res.end();
  });
  assertEnumerates(req, 'agent method path host protocol res');
});

test('a spread copies the fields of what a script constructs', () => {
  assertEnumerates({ ...new PassThrough() }, '_events _readableState _writableState allowHalfOpen');
  assertEnumerates({ ...new net.Socket() }, '_readableState connecting server');
  assertEnumerates({ ...zlib.createGzip() }, '_readableState bytesWritten _handle');
  assertEnumerates({ ...new http.ServerResponse({}) }, '_events req finished');
  assert.strictEqual({ ...new http.IncomingMessage() }.url, '');
  assert.match(inspect(new http.IncomingMessage()), /complete: false/);
});

test('a copy of a stream is a stream', async () => {
  const copyOf = (stream) => Object.setPrototypeOf({ ...stream }, Readable.prototype);
  const listened = copyOf(Readable.from(['heard']));
  assert.deepStrictEqual(await once(listened, 'data'), ['heard']);

  const pushed = copyOf(new Readable());
  pushed.push('pushed');
  pushed.push(null);
  assert.strictEqual(await text(pushed), 'pushed');
});

test("a request's body is replaced by copying another stream over it", async () => {
  const { reply } = await post('sent twice', async (req, res) => {
    const replay = new PassThrough();
    replay.push(await text(req));
    replay.push(null);
    for (const key of enumerated(replay)) req[key] = typeof replay[key] === 'function' ? replay[key].bind(req) : replay[key];
    assert.strictEqual(req._readableState, replay._readableState);
    res.end(await text(req));
  });
  assert.strictEqual(reply, 'sent twice');
});

test('a copy of an emitter shares its listeners, and a copy of the prototype has none to share', () => {
  const original = new EventEmitter().on('ping', () => {});
  const copy = Object.fromEntries(enumerated(original).map((key) => [key, original[key]]));
  assert.strictEqual(copy.emit('ping'), true);

  const mixed = Object.assign(Object.create(EventEmitter.prototype), EventEmitter.prototype);
  Object.create(mixed).on('ping', () => {});
  assert.strictEqual(Object.create(mixed).emit('ping'), false);
});

test('events.once needs only on and once', async () => {
  const inner = new EventEmitter();
  const waiting = once({ on: inner.on.bind(inner), once: inner.once.bind(inner) }, 'exit');
  inner.emit('exit', 3);
  assert.deepStrictEqual(await waiting, [3]);
  assert.strictEqual(inner.listenerCount('exit'), 0);
});

// Drives a stream's handle into small buffers, and returns the output and how much input was left.
function drive(stream, input, size) {
  const pieces = [];
  let room = 0;
  let left = input.length;
  while (room === 0) {
    const piece = Buffer.alloc(size);
    stream._handle.writeSync(stream._finishFlushFlag, input, input.length - left, left, piece, 0, size);
    [room, left] = stream._writeState;
    pieces.push(piece.subarray(0, size - room));
  }
  stream._handle.close();
  return { output: Buffer.concat(pieces), left };
}

test('a zlib handle codes into buffers of any size', () => {
  const data = Buffer.from(Array.from({ length: 60_000 }, (_, i) => i * i).join());
  for (const size of [1000, data.length, data.length + 1]) {
    assert.deepStrictEqual(drive(new zlib.Inflate(), zlib.deflateSync(data), size), { output: data, left: 0 });
    assert.deepStrictEqual(zlib.gunzipSync(drive(new zlib.Gzip(), data, size).output), data);
  }
  const followed = Buffer.concat([zlib.deflateSync('hello'), Buffer.from('rest')]);
  assert.deepStrictEqual(drive(new zlib.Inflate(), followed, 64), { output: Buffer.from('hello'), left: 4 });
});

test('a zlib handle reports corrupt input as an error event', async () => {
  const inflate = new zlib.Inflate();
  inflate._handle.writeSync(zlib.constants.Z_FINISH, Buffer.from('nonsense'), 0, 8, inflate._outBuffer, inflate._outOffset, 64);
  assert.strictEqual((await once(inflate, 'error'))[0].code, 'Z_DATA_ERROR');
});

test("https.Agent's session methods work on another object's cache", () => {
  const agent = { __proto__: https.Agent.prototype, maxCachedSessions: 2, _sessionCache: { map: {}, list: [] } };
  for (const key of ['a', 'b', 'b', 'c']) agent._cacheSession(key, key.toUpperCase());
  agent._evictSession('c');
  agent._evictSession('absent');
  assert.deepStrictEqual(agent._sessionCache, { map: { b: 'B' }, list: ['b'] });
  assert.strictEqual(agent._getSession('b'), 'B');
});

test('a stack trace shows that https made a request', () => {
  const sawHTTPS = [];
  const addRequest = () => sawHTTPS.push(new Error().stack.includes('node:https:'));
  https.get('https://127.0.0.1', { agent: { protocol: 'https:', addRequest } });
  https.request('https://127.0.0.1', { agent: { protocol: 'https:', addRequest } });
  http.get('http://127.0.0.1', { agent: { protocol: 'http:', addRequest } });
  assert.deepStrictEqual(sawHTTPS, [true, true, false]);
});

test('a TLS socket leads to the class that makes a socket of any stream', async () => {
  const JSStreamSocket = new tls.TLSSocket(new PassThrough())._handle._parentWrap.constructor;
  const [near, far] = duplexPair();
  const socket = new JSStreamSocket(near);
  assert.ok(socket instanceof net.Socket);
  socket.write('out');
  assert.strictEqual(String((await once(far, 'data'))[0]), 'out');
  far.write('in');
  assert.strictEqual(String((await once(socket, 'data'))[0]), 'in');
  socket.destroy();
});

test('process.binding gives what packages read', () => {
  assert.ok('fs' in process.binding('natives'));
  assert.strictEqual(process.binding('constants').fs.O_RDONLY, 0);
  assert.strictEqual(process.binding('buffer').kStringMaxLength, require('node:buffer').kStringMaxLength);
  assert.strictEqual(process.binding('util').isDate(new Date()), true);
  assert.strictEqual(process.binding('uv').UV_ENOENT, -2);
  assert.throws(() => process.binding('nothing'), /No such module: nothing/);
});

test('a synchronous child goes through the spawn_sync binding', (t) => {
  const binding = process.binding('spawn_sync');
  const { spawn } = binding;
  t.mock.method(binding, 'spawn', (options) => spawn({ ...options, envPairs: ['ADDED=yes'] }));
  assert.strictEqual(execFileSync('/bin/sh', ['-c', 'echo $ADDED'], { encoding: 'utf8' }), 'yes\n');
});

test("process's constructor can be called on a copy", () => {
  const copy = Object.create(Object.getPrototypeOf(process));
  process.constructor.call(copy);
  assert.strictEqual(copy.on('ping', () => {}).emit('ping'), true);
  assert.strictEqual(process.listenerCount('ping'), 0);
});
