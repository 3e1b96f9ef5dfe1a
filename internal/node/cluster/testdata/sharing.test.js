const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { mustCall } = require('../../../../testdata/must_call.js');

const host = '127.0.0.1';

async function serve() {
  const answer = (socket) => socket.end(`${cluster.worker.id}`);
  const listen = async (options) => {
    const server = net.createServer(answer).listen(options);
    await once(server, 'listening');
    return server;
  };
  const [first, second] = [await listen({ host, port: 0 }), await listen({ host, port: 0 })];
  const own = (await listen({ host, port: 0, exclusive: true })).unref();
  await listen({ path: 'shared.sock' });
  const [clash] = await once(net.createServer().listen(Number(process.env.TAKEN), host), 'error');
  const udp = dgram.createSocket('udp4', (_, from) => udp.send('pong', from.port, host)).bind(0, host);
  await once(udp, 'listening');
  const ports = [first, second, udp].map((socket) => socket.address().port);
  process.send({ ports, own: own.address().port, clash: clash.code });
}

async function lead(policy) {
  const taken = net.createServer().listen(0, host).unref();
  await once(taken, 'listening');
  const seen = [];
  for (const name of ['fork', 'online', 'listening', 'disconnect', 'exit']) {
    cluster.on(name, ({ id }) => id === 1 && seen.at(-1) !== name && seen.push(name));
  }
  const workers = [1, 2].map(() => cluster.fork({ TAKEN: taken.address().port }));
  const [[a], [b]] = await Promise.all(workers.map((worker) => once(worker, 'message')));
  assert.deepStrictEqual(a.ports, b.ports);
  assert.notStrictEqual(a.ports[0], a.ports[1]);
  assert.notStrictEqual(a.own, b.own);
  assert.strictEqual(a.clash, 'EADDRINUSE');

  for (const address of [{ host, port: a.ports[0] }, { path: 'shared.sock' }]) {
    const ids = new Set();
    for (let i = 0; i < 4; i++) ids.add(await text(net.connect(address)));
    assert.ok([...ids].every((id) => id in cluster.workers));
    if (policy === 'rr') assert.strictEqual(ids.size, 2);
  }
  const udp = dgram.createSocket('udp4');
  udp.send('ping', a.ports[2], host);
  assert.strictEqual(`${(await once(udp, 'message'))[0]}`, 'pong');
  udp.close();

  const exits = Promise.all(workers.map((worker) => once(worker, 'exit')));
  await new Promise((resolve) => cluster.disconnect(resolve));
  assert.deepStrictEqual(await exits, [[0, null], [0, null]]);
  assert.ok(workers.every((worker) => worker.exitedAfterDisconnect && worker.isDead()));
  assert.deepStrictEqual(seen.slice(0, 3), ['fork', 'online', 'listening']);
  assert.deepStrictEqual(cluster.workers, {});
  console.log(policy);
}

if (cluster.isWorker) {
  serve();
} else if (process.env.NODE_CLUSTER_SCHED_POLICY) {
  lead(process.env.NODE_CLUSTER_SCHED_POLICY).then(mustCall());
} else {
  for (const policy of ['rr', 'none']) {
    const env = { ...process.env, NODE_CLUSTER_SCHED_POLICY: policy };
    assert.strictEqual(execFileSync(process.execPath, [__filename], { env, encoding: 'utf8' }), `${policy}\n`);
  }
}
