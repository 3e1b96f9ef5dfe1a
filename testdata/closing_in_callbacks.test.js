// Each handle is closed inside its own callback while more events wait. None of those arrives.
const assert = require('node:assert');
const { fork, spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const tls = require('node:tls');
const { BroadcastChannel, MessageChannel, Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

if (process.send) {
  process.send('ready', () => process.once('message', () => process.disconnect()));
  return;
}

const keys = `${__dirname}/../internal/node/tls/testdata/keys`;
const identity = { key: fs.readFileSync(`${keys}/server.key`), cert: fs.readFileSync(`${keys}/server.pem`) };
const plenty = Buffer.alloc(1 << 20);
const ignore = () => {};

async function expectOneCall(start) {
  let calls = 0;
  await new Promise((resolve) => start(() => resolve(++calls)));
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  assert.strictEqual(calls, 1);
}

// Node 24 itself hangs on one of them.
const skips = (name) => name === 'a TLS socket in data' && !process.versions.gonode;
const closes = (name, start) => test(name, { skip: skips(name) }, (t) => expectOneCall((called) => start(called, t)));

async function listen(t, server) {
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port, rejectUnauthorized: false, agent: false };
}

function destroyOn(event, stream, called) {
  stream.on(event, () => called(stream.destroy()));
}

closes('an interval', (called) => setInterval(function tick() { called(clearInterval(this)); }, 1));
closes('a refreshed timeout', (called) => setTimeout(function tick() { called(clearTimeout(this.refresh())); }, 1));
closes('an immediate', (called) => setImmediate(function run() { called(clearImmediate(this)); }));

closes('a server', async (called, t) => {
  const server = net.createServer((socket) => called(socket.destroy(), server.close()));
  const target = await listen(t, server);
  for (let i = 0; i < 3; i++) net.connect(target).on('error', ignore);
});

for (const [name, { createServer, connect }, connected] of [['TCP', net, 'connect'], ['TLS', tls, 'secureConnect']]) {
  const flood = (t) => listen(t, createServer(identity, (socket) => socket.on('error', ignore).resume().end(plenty)));
  for (const event of [connected, 'data', 'end', 'finish']) {
    closes(`a ${name} socket in ${event}`, async (called, t) => destroyOn(event, connect(await flood(t)).resume().end(), called));
  }
  closes(`a ${name} socket in a write's callback`, async (called, t) => {
    const socket = connect(await flood(t));
    socket.write('a', () => called(socket.destroy()));
    socket.write(plenty);
  });
}

closes('a TLS socket in SNICallback', async (called, t) => {
  function SNICallback(name, done) {
    called(this.destroy(), done(null));
  }
  tls.connect({ ...await listen(t, tls.createServer({ ...identity, SNICallback })), servername: 'a' }).on('error', ignore);
});

closes('an HTTP response', async (called, t) => {
  const target = await listen(t, http.createServer((request, response) => response.end(plenty)));
  http.get(target, (response) => destroyOn('data', response.on('error', ignore), called));
});

closes('a datagram socket', (called) => {
  const socket = dgram.createSocket('udp4', () => called(socket.close()));
  socket.bind(0, '127.0.0.1', () => {
    for (let i = 0; i < 3; i++) socket.send('a', socket.address().port, '127.0.0.1');
  });
});

closes('a file watcher', (called) => {
  const watcher = fs.watch('.', () => called(watcher.close()));
  for (const name of 'abc') fs.writeFileSync(name, name);
});

closes('a polling file watcher', (called) => fs.watchFile('missing', { interval: 1 }, () => called(fs.unwatchFile('missing'))));

closes('a file stream', (called) => destroyOn('data', fs.createReadStream('/dev/zero'), called));
closes('a zlib stream', (called) => destroyOn('data', zlib.createGunzip().end(zlib.gzipSync(plenty)), called));
closes('the output of a child', (called) => destroyOn('data', spawn('yes').stdout, called));

closes('a channel to a child', (called) => {
  const child = fork(__filename).on('message', () => called(child.disconnect()));
});

closes('a signal listener', (called, t) => {
  const keepAlive = setInterval(ignore, 1000);
  t.after(() => clearInterval(keepAlive));
  process.on('SIGWINCH', function listener() { called(process.off('SIGWINCH', listener)); });
  for (let i = 0; i < 3; i++) process.kill(process.pid, 'SIGWINCH');
});

closes('a message port', (called) => {
  const { port1, port2 } = new MessageChannel();
  port1.on('message', () => called(port1.close()));
  port2.postMessage('a');
});

closes('a broadcast channel', (called) => {
  const [sender, receiver] = [new BroadcastChannel('a'), new BroadcastChannel('a')];
  receiver.onmessage = () => called(receiver.close(), sender.close());
  for (let i = 0; i < 3; i++) sender.postMessage(i);
});

closes('a worker', (called) => {
  const worker = new Worker('require("worker_threads").parentPort.postMessage(1); for (;;);', { eval: true });
  worker.on('message', () => worker.terminate().then(called));
});

test('a descriptor that is reused within one poll gets none of the old events', async (t) => {
  const accepted = [];
  const server = net.createServer((socket) => accepted.push(socket.on('error', ignore)) === 2 && server.emit('both'));
  const target = await listen(t, server);
  const clients = [net.connect(target), net.connect(target)];
  await once(server, 'both');
  for (const socket of accepted) socket.end('old');

  const successor = await new Promise((resolve) => {
    const replace = () => {
      for (const client of clients) client.destroy();
      resolve(net.connect(target));
    };
    for (const client of clients) client.on('data', replace);
  });
  (await once(server, 'connection'))[0].end('new');
  assert.strictEqual(`${await once(successor, 'data')}`, 'new');
});
