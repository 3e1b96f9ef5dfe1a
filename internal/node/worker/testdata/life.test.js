const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { Worker, SHARE_ENV, setEnvironmentData } = require('node:worker_threads');

const PRELUDE = "const { parentPort, workerData, ...threads } = require('worker_threads');";
const start = (source, options) => new Worker(PRELUDE + source, { eval: true, ...options });
const reply = async (worker) => (await once(worker, 'message'))[0];

function history(worker) {
  const seen = [];
  for (const name of ['online', 'message', 'error']) worker.on(name, (value) => seen.push([name, value]));
  return new Promise((resolve) => worker.on('exit', (code) => resolve([...seen, ['exit', code]])));
}

test('events come in order, and an error keeps its kind and properties', async () => {
  const seen = await history(start('parentPort.postMessage(1); throw Object.assign(new RangeError("far"), { code: "E_FAR" })'));
  assert.deepStrictEqual(seen.map(([name]) => name), ['online', 'message', 'error', 'exit']);
  const [, error] = seen[2];
  assert.ok(error instanceof RangeError);
  assert.deepStrictEqual([error.message, error.code, seen[3][1]], ['far', 'E_FAR', 1]);
});

test('process.exit ends only the worker', async () => {
  assert.deepStrictEqual(await once(start('process.exit(7)'), 'exit'), [7]);
});

for (const stuck of ['for (;;);', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', 'setInterval(() => {}, 1e6)']) {
  test(`terminate ends ${stuck}`, async () => {
    const worker = start(`parentPort.postMessage(0); ${stuck}`);
    await reply(worker);
    assert.strictEqual(await worker.terminate(), 1);
    assert.strictEqual(worker.threadId, -1);
  });
}

test('a nested worker ends with its parent', async () => {
  const { port1, port2 } = new MessageChannel();
  const inner = "require('worker_threads').workerData.postMessage(0); for (;;);";
  const outer = start(`new threads.Worker(${JSON.stringify(inner)}, { eval: true, workerData, transferList: [workerData] })`,
    { workerData: port2, transferList: [port2] });
  await new Promise((resolve) => port1.on('message', resolve));
  await Promise.all([once(port1, 'close'), outer.terminate()]);
});

test('files, ES modules and data: URLs run', async () => {
  const source = "import { parentPort } from 'node:worker_threads'; parentPort.postMessage(await process.argv.at(-1));";
  fs.writeFileSync('entry.mjs', source);
  assert.strictEqual(await reply(new Worker('./entry.mjs', { argv: [5] })), '5');
  assert.strictEqual(await reply(new Worker(new URL(`data:text/javascript,${source}`), { argv: ['x'] })), 'x');
  assert.throws(() => new Worker('entry.mjs'), { code: 'ERR_WORKER_PATH' });
  assert.throws(() => start('', { execArgv: ['--no-such-option'] }), { code: 'ERR_WORKER_INVALID_EXEC_ARGV' });
});

test('the environment is copied unless it is shared', async () => {
  await once(start('process.env.COPIED = 1'), 'exit');
  await once(start('process.env.SHARED = 1', { env: SHARE_ENV }), 'exit');
  assert.deepStrictEqual([process.env.COPIED, process.env.SHARED], [undefined, '1']);
  setEnvironmentData('colour', { red: 1 });
  assert.deepStrictEqual(await reply(start('parentPort.postMessage(threads.getEnvironmentData("colour"))')), { red: 1 });
});

test('a worker follows chdir', async () => {
  const worker = start('parentPort.once("message", () => parentPort.postMessage(process.cwd()))');
  await once(worker, 'online');
  fs.mkdirSync('below');
  process.chdir('below');
  worker.postMessage(0);
  assert.strictEqual(await reply(worker), process.cwd());
});

test('threads read one clock', async () => {
  const before = process.hrtime.bigint();
  assert.ok(await reply(start('parentPort.postMessage(process.hrtime.bigint())')) > before);
  assert.strictEqual(await reply(start('parentPort.postMessage(performance.timeOrigin)')), performance.timeOrigin);
});

test('standard streams can be captured', async () => {
  const worker = start('process.stdin.pipe(process.stdout); console.error("aside")', { stdin: true, stdout: true, stderr: true });
  const input = 'abc'.repeat(100_000);
  worker.stdin.end(input);
  assert.deepStrictEqual(await Promise.all([text(worker.stdout), text(worker.stderr)]), [input, 'aside\n']);
});

test('workers share memory, and wake each other', async () => {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  const source = 'Atomics.wait(workerData, 0, 0); for (let i = 0; i < 5000; i++) Atomics.add(workerData, 1, 1);';
  const exits = [1, 2, 3].map(() => once(start(source, { workerData: cells }), 'exit'));
  Atomics.store(cells, 0, 1);
  Atomics.notify(cells, 0);
  await Promise.all(exits);
  assert.strictEqual(Atomics.load(cells, 1), 15000);
});

test('each listener to a broadcast gets its own copy', async () => {
  const source = `const channel = new BroadcastChannel('news');
    channel.onmessage = ({ data }) => { parentPort.postMessage(++data.bytes[0] + data.text); channel.close(); };
    parentPort.postMessage(0);`;
  const workers = [start(source), start(source)];
  await Promise.all(workers.map(reply));
  const channel = new BroadcastChannel('news');
  const replies = Promise.all(workers.map(reply));
  channel.postMessage({ bytes: new Uint8Array([1]), text: process.cwd() });
  channel.close();
  assert.deepStrictEqual(await replies, [`2${process.cwd()}`, `2${process.cwd()}`]);
});

test('an unreferenced worker lets the process end', () => {
  start('setInterval(() => {}, 1e6)').unref();
});
