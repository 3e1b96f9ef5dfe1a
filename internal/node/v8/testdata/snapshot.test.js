const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const v8 = require('node:v8');
const { Worker } = require('node:worker_threads');

const readSnapshot = require('./snapshot_reader');

const take = () => readSnapshot(fs.readFileSync(v8.writeHeapSnapshot('taken.heapsnapshot'), 'utf8'));
const follow = (node, name) => node.edges.find((edge) => edge.name === name).to;
const retainer = (node, type) => node.retainers.find((edge) => edge.type === type);

class Account {
  #secret = new Error('private');
  owner = 'é😀 "quoted"';
  history = [new Set()];

  get secret() {
    return this.#secret;
  }
}

function makeLedger() {
  const accounts = new Map();
  return function openAccount(key) {
    accounts.set(key, new Account());
  };
}

globalThis.open = makeLedger();
globalThis.open('first');

test('objects, properties and variables have their names, and ids last', () => {
  const [account] = take().instances('Account');
  assert.strictEqual(follow(follow(account, 'history'), 0).name, 'Set');
  assert.strictEqual(follow(account, '#secret').name, 'Error');
  if (process.versions.gonode) assert.strictEqual(follow(account, 'owner').name, 'é😀 "quoted"');

  const table = account.retainers.map(({ from }) => from).find((node) => node.retainers.some(({ name }) => name === 'table'));
  const map = table.retainers.find(({ name }) => name === 'table').from;
  const variable = retainer(map, 'context');
  assert.deepStrictEqual([map.name, variable.name], ['Map', 'accounts']);
  const closure = variable.from.retainers.find(({ from }) => from.type === 'closure').from;
  assert.deepStrictEqual([closure.name, retainer(closure, 'property').name], ['openAccount', 'open']);

  globalThis.open('second');
  const ids = take().instances('Account').map(({ id }) => id);
  assert.strictEqual(ids.length, 2);
  assert.strictEqual(Math.min(...ids), account.id);
});

test('a snapshot runs no getter or trap', () => {
  const touched = [];
  const spy = new Proxy({}, new Proxy({}, { get: (target, trap) => { touched.push(trap); } }));
  class Sly {
    static get name() {
      return touched.push('name');
    }
  }
  globalThis.sly = [Object.create(spy), new Sly(), { get constructor() { return touched.push('constructor'); } }];
  touched.length = 0;
  v8.writeHeapSnapshot('sly.heapsnapshot');
  assert.deepStrictEqual(touched, []);
});

test('getHeapSnapshot is a stream', async () => {
  assert.match(await text(v8.getHeapSnapshot()), /^\{"snapshot":[^]*"Account"[^]*\]\}$/);
  assert.throws(() => v8.getHeapSnapshot(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('writeHeapSnapshot names its file, or says why it cannot write one', () => {
  assert.match(v8.writeHeapSnapshot(), /^Heap\.\d{8}\.\d{6}\.\d+\.0\.\d{3}\.heapsnapshot$/);
  assert.throws(() => v8.writeHeapSnapshot('missing/file'), { code: 'ENOENT' });

  const { stderr } = spawnSync(process.execPath, ['--permission', '-e', 'v8.writeHeapSnapshot("denied")'], { encoding: 'utf8' });
  assert.match(stderr, /ERR_ACCESS_DENIED/);
  assert.ok(!fs.existsSync('denied'));
});

test('a worker has a heap of its own', async () => {
  const worker = new Worker(`
    class Parcel {}
    globalThis.parcel = new Parcel();
    require('worker_threads').parentPort.on('message', () => {}).postMessage('ready');`, { eval: true });
  await once(worker, 'message');
  const { instances } = readSnapshot(await text(await worker.getHeapSnapshot()));
  assert.deepStrictEqual([instances('Parcel').length, instances('Account').length], [1, 0]);

  await worker.terminate();
  await assert.rejects(worker.getHeapSnapshot(), { code: 'ERR_WORKER_NOT_RUNNING' });
});

test('--heapsnapshot-signal writes one', async () => {
  fs.mkdirSync('signalled');
  const script = 'process.on("SIGUSR2", () => process.exit()); setInterval(() => {}, 1000); console.log("ready")';
  const child = spawn(process.execPath, ['--heapsnapshot-signal=SIGUSR2', '-e', script], { cwd: 'signalled' });
  await once(child.stdout, 'data');
  child.kill('SIGUSR2');
  await once(child, 'exit');
  const [name] = fs.readdirSync('signalled');
  assert.ok(JSON.parse(fs.readFileSync(`signalled/${name}`)).snapshot.node_count > 0);
});
