// With no descriptor left, each call fails with EMFILE, and works once there is one again.
const assert = require('node:assert');
const { execFile, spawn, spawnSync } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { createRequire } = require('node:module');
const net = require('node:net');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');

if (process.argv[2] !== 'limited') {
  const limited = ['-c', 'ulimit -n 64 && exec "$@"', 'sh', process.execPath, __filename, 'limited'];
  process.exit(spawnSync('sh', limited, { stdio: 'inherit' }).status ?? 1);
}

function takeAll() {
  const taken = [];
  assert.throws(() => {
    for (;;) taken.push(fs.openSync('/dev/null'));
  }, { code: 'EMFILE', syscall: 'open' });
  return taken;
}

const release = (taken) => taken.splice(0).forEach((fd) => fs.closeSync(fd));

// Node 24 takes a package.json that it cannot open for a missing one, and does not recover from a failed spawn.
const nodeFails = ['require', 'spawn', 'execFile'];

// The attempt gets one more descriptor each time, so it runs short at each of its steps.
function recovers(name, attempt) {
  test(name, { skip: nodeFails.includes(name) && !process.versions.gonode }, async (t) => {
    const taken = takeAll();
    t.after(() => release(taken));
    for (let spare = 0; ; spare++) {
      try {
        await attempt();
        return;
      } catch (error) {
        if (!/EMFILE/.test(`${error.code} ${error.message} ${error.cause?.code}`) || spare > 16) throw error;
      }
      fs.closeSync(taken.pop());
    }
  });
}

fs.mkdirSync('node_modules/required', { recursive: true });
fs.writeFileSync('node_modules/required/package.json', '{ "main": "right.js" }');
fs.writeFileSync('node_modules/required/right.js', 'exports.name = "right";');
fs.writeFileSync('node_modules/required/index.js', 'exports.name = "wrong";');
fs.cpSync('node_modules/required', 'node_modules/imported', { recursive: true });
fs.writeFileSync('node_modules/imported/package.json', '{ "type": "module" }');
fs.writeFileSync('node_modules/imported/right.js', 'export const kind = typeof require;');
fs.writeFileSync('file', 'content');

recovers('readFile', async () => assert.strictEqual(await fs.promises.readFile('file', 'utf8'), 'content'));
recovers('a read stream', async () => assert.strictEqual(await text(fs.createReadStream('file')), 'content'));
recovers('readdir', () => assert.strictEqual(fs.readdirSync('node_modules', { recursive: true }).length, 8));
recovers('copyFile', () => fs.promises.copyFile('file', 'copy'));
recovers('cp', () => fs.promises.cp('node_modules', 'tree', { recursive: true }));
recovers('rm', async () => {
  await fs.promises.rm('tree', { recursive: true, force: true });
  assert.ok(!fs.existsSync('tree'));
});
recovers('watch', () => fs.watch('.').close());
recovers('require', () => assert.strictEqual(createRequire(path.resolve('file'))('required').name, 'right'));
recovers('import', async () => {
  const url = pathToFileURL('node_modules/imported/right.js');
  assert.strictEqual((await import(`${url}?${Math.random()}`)).kind, 'undefined');
});
recovers('spawn', () => once(spawn('true'), 'close'));
recovers('execFile', async () => assert.strictEqual((await promisify(execFile)('echo', ['a'])).stdout, 'a\n'));
recovers('spawnSync', () => {
  const { error, stdout } = spawnSync('echo', ['a']);
  if (error) throw error;
  assert.strictEqual(`${stdout}`, 'a\n');
});
recovers('a worker', () => once(new Worker('', { eval: true }), 'exit'));
recovers('listen', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  server.close();
});
recovers('a datagram socket', async () => {
  const socket = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening').finally(() => socket.close());
});

test('a client waits in the backlog, and the loop sleeps meanwhile', { skip: !process.versions.gonode }, async (t) => {
  const server = http.createServer((request, response) => response.end('served'));
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const target = { host: '127.0.0.1', port: server.address().port, agent: false };

  const taken = takeAll();
  assert.strictEqual((await once(http.get(target), 'error'))[0].code, 'EMFILE');
  await assert.rejects(fetch(`http://127.0.0.1:${target.port}`), ({ cause }) => cause.code === 'EMFILE');

  fs.closeSync(taken.pop());
  const request = http.get(target);
  await once((await once(request, 'socket'))[0], 'connect');
  const turns = performance.nodeTiming.uvMetricsInfo.loopCount;
  await new Promise((resolve) => setTimeout(resolve, 30));
  assert.ok(performance.nodeTiming.uvMetricsInfo.loopCount - turns < 30);

  release(taken);
  assert.strictEqual(await text((await once(request, 'response'))[0]), 'served');
});
