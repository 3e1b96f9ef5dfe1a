// A FileHandle that was closed by number must not, when it is collected, close the number's next file.
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { mustCall } = require('../../../../testdata/must_call.js');

async function closeByNumber() {
  const handle = await fs.promises.open(__filename);
  fs.closeSync(handle.fd);
  return handle.fd;
}

async function loseHandles() {
  const number = await closeByNumber();
  assert.strictEqual(fs.openSync(__filename), number);
  await fs.promises.open(__filename); // Its warning says that the collector has come.
  const collecting = setInterval(globalThis.gc, 1);
  await new Promise((resolve) => { process.once('warning', resolve); });
  clearInterval(collecting);
  await fs.promises.stat(__filename);
  assert.ok(fs.fstatSync(number).isFile());
}

if (globalThis.gc) loseHandles().then(mustCall());
else if (process.versions.gonode) execFileSync(process.execPath, ['--expose-gc', '--no-warnings', __filename]); // Node closes it.
