// A write that does not fit fails with the system's error. None is cut short in silence.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { promisify } = require('node:util');

const data = Buffer.alloc(1 << 16, 'a');

// A limit on the size of files lets the first part of a write through, as a nearly full disk does.
if (process.argv[2] !== 'limited') {
  fs.mkdirSync('tree');
  fs.writeFileSync('tree/source', data);
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, __filename, 'limited'];
  const { status, stdout, stderr } = spawnSync('sh', limited);
  assert.strictEqual(status, 0, `${stdout}${stderr}`);
  process.exit();
}

async function withHandle(path, use) {
  const handle = await fs.promises.open(path, 'w');
  await use(handle).finally(() => handle.close());
}

const writers = {
  writeFileSync: (path) => fs.writeFileSync(path, data),
  'writeFileSync of text': (path) => fs.writeFileSync(path, `${data}`),
  appendFileSync: (path) => fs.appendFileSync(path, data),
  writeFile: (path) => promisify(fs.writeFile)(path, data),
  'promises.writeFile': (path) => fs.promises.writeFile(path, data),
  'promises.writeFile of pieces': (path) => fs.promises.writeFile(path, ['a', data]),
  'FileHandle.appendFile': (path) => withHandle(path, (handle) => handle.appendFile(data)),
  'a write stream': (path) => pipeline(Readable.from([data]), fs.createWriteStream(path)),
  'a write stream of pieces': (path) => pipeline(Readable.from(['a', 'b', data]), fs.createWriteStream(path)),
  'a piped file': (path) => pipeline(fs.createReadStream('tree/source'), fs.createWriteStream(path)),
};

for (const [name, write] of Object.entries(writers)) {
  test(name, async () => {
    await assert.rejects(async () => write(name), { code: 'EFBIG' });
    if (fs.existsSync('/dev/full')) await assert.rejects(async () => write('/dev/full'), { code: 'ENOSPC' });
  });
}

test('a copy that fails leaves no part behind', async () => {
  await assert.rejects(fs.promises.copyFile('tree/source', 'copy'), { code: 'EFBIG' });
  assert.ok(!fs.existsSync('copy'));
  await assert.rejects(fs.promises.cp('tree', 'copies', { recursive: true }), { code: 'EFBIG' });
});

test('standard output reports it, and the console ignores it', { skip: !fs.existsSync('/dev/full') }, () => {
  const run = (script) => spawnSync(process.execPath, ['-e', script], { stdio: ['ignore', fs.openSync('/dev/full', 'w'), 'pipe'] });
  // A build that records coverage goes on to complain of the limit.
  assert.match(`${run('process.stdout.on("error", (e) => console.error(e.code)).write("a")').stderr}`, /^ENOSPC\n/);
  assert.strictEqual(run('process.stdout.write("a")').status, 1);
  assert.strictEqual(run('console.log("a")').status, 0);
});
