// A primary or a worker that runs out of descriptors goes on serving afterwards. Node's do not.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const cluster = require('node:cluster');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { mustCall } = require('../../../../testdata/must_call.js');

const taken = [];
function takeAll() {
  assert.throws(() => {
    for (;;) taken.push(fs.openSync('/dev/null'));
  }, { code: 'EMFILE' });
}

function release(count = taken.length) {
  for (const fd of taken.splice(0, count)) fs.closeSync(fd);
}

async function lead() {
  const worker = cluster.fork();
  const [{ port }] = await once(worker, 'listening');
  const ask = () => text(net.connect(port, '127.0.0.1'));

  worker.send('run short');
  await once(worker, 'message');
  assert.strictEqual(await ask(), 'served');

  // That leaves room for both ends of a connection, but not for sending it.
  takeAll();
  release(2);
  await ask();
  release();
  assert.strictEqual(await ask(), 'served');
  worker.disconnect();
}

if (cluster.isWorker) {
  net.createServer((socket) => socket.end('served')).listen(0, '127.0.0.1');
  process.on('message', () => {
    takeAll();
    process.once('internalMessage', () => release()).send('short');
  });
} else if (process.argv[2] === 'limited') {
  lead().then(mustCall());
} else if (process.versions.gonode) {
  const limited = ['-c', 'ulimit -n 64 && exec "$@"', 'sh', process.execPath, __filename, 'limited'];
  process.exitCode = spawnSync('sh', limited, { stdio: 'inherit' }).status ?? 1;
}
