// While signals pour in, no system call fails with EINTR and every phase of the loop still runs.
const assert = require('node:assert');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { buffer } = require('node:stream/consumers');
const { setImmediate, setTimeout } = require('node:timers/promises');
const { mustCall } = require('./must_call.js');

let signals = 0;
process.on('SIGUSR2', () => signals++);
const storm = spawn('sh', ['-c', `while kill -USR2 ${process.pid}; do :; done`], { stdio: 'ignore' });

async function work() {
  await once(process, 'SIGUSR2');
  const data = Buffer.alloc(1 << 20, 'abc');
  const server = net.createServer((socket) => socket.pipe(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  for (let round = 0; round < 3 || signals < 100; round++) {
    await fs.promises.writeFile('file', data);
    assert.ok(fs.readFileSync('file').equals(data));
    assert.ok(execFileSync('cat', { input: data, maxBuffer: Infinity }).equals(data));
    assert.ok((await buffer(net.connect(server.address().port, '127.0.0.1').end(data))).equals(data));
    await Promise.all([setTimeout(1), setImmediate()]);
  }
  server.close();

  // Another signal is not lost among them.
  process.once('SIGHUP', () => storm.kill()).kill(process.pid, 'SIGHUP');
  await once(storm, 'exit');
}

work().then(mustCall());
