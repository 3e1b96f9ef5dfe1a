'use strict';
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { WASI } = require('node:wasi');
const { assemble, op, type } = require('../../../../testdata/assemble.js');

const [result, vectors, text] = [0, 16, 64];
const [preopen, follow, create, readAndWrite] = [3, 1, 1, 0x42n];

// A reactor with nothing but a memory, for which the test makes the system calls.
function reactor(options) {
  const wasi = new WASI({ version: 'preview1', ...options });
  const memory = new WebAssembly.Memory({ initial: 1 });
  wasi.initialize({ exports: { memory } });
  const bytes = Buffer.from(memory.buffer);
  const calls = wasi.wasiImport;
  return {
    calls,
    bytes,
    open: (path, flags = 0) => calls.path_open(preopen, follow, text, bytes.write(path, text), flags, readAndWrite, 0n, 0, result),
    write(descriptor, data) {
      bytes.writeUInt32LE(text, vectors);
      bytes.writeUInt32LE(bytes.write(data, text), vectors + 4);
      return calls.fd_write(descriptor, vectors, 1, result);
    },
  };
}

if (process.argv[2] === 'confined') {
  const { open, write } = reactor({ preopens: { '/': '.' } });
  write(1, `refused: ${open('new.txt', create) !== 0}`);
  return;
}

test('a command exits with a code', () => {
  const wasi = new WASI({ version: 'preview1' });
  const module = new WebAssembly.Module(assemble({
    imports: [['wasi_snapshot_preview1', 'proc_exit', 'function', { params: [type.i32] }]],
    functions: [{ body: [op.i32, 7, op.call, 0, op.unreachable] }],
    memories: [[0, 1]],
    exports: { _start: ['function', 1], memory: ['memory', 0] },
  }));
  const instance = new WebAssembly.Instance(module, wasi.getImportObject());
  assert.throws(() => wasi.wasiImport.sched_yield(), { code: 'ERR_WASI_NOT_STARTED' });
  assert.strictEqual(wasi.start(instance), 7);
  assert.throws(() => wasi.start(instance), { code: 'ERR_WASI_ALREADY_STARTED' });
});

test('arguments and environment', () => {
  const { calls, bytes } = reactor({ args: ['tool', 'ü'], env: { A: 1 } });
  calls.args_get(vectors, text);
  assert.strictEqual(bytes.toString('utf8', text, text + 8), 'tool\0ü\0');
  calls.environ_get(vectors, text);
  assert.strictEqual(bytes.toString('utf8', text, text + 4), 'A=1\0');
});

test('files stay inside a preopened directory', () => {
  fs.mkdirSync('inside');
  fs.writeFileSync('outside.txt', 'private');
  fs.symlinkSync('../outside.txt', 'inside/link');
  fs.symlinkSync('..', 'inside/up');
  const { calls, bytes, open, write } = reactor({ preopens: { '/data': 'inside' } });

  assert.strictEqual(calls.path_create_directory(preopen, text, bytes.write('notes', text)), 0);
  assert.strictEqual(open('notes/a.txt', create), 0);
  assert.strictEqual(write(bytes.readUInt32LE(result), 'written'), 0);
  assert.strictEqual(fs.readFileSync('inside/notes/a.txt', 'utf8'), 'written');
  assert.strictEqual(calls.path_unlink_file(preopen, text, bytes.write('notes/a.txt', text)), 0);

  const noSuchFile = 44;
  assert.strictEqual(open('missing/a.txt'), noSuchFile);
  assert.notStrictEqual(open('../outside.txt'), 0);
  assert.notStrictEqual(open('link'), 0);
  if (process.versions.gonode) assert.notStrictEqual(open('up/outside.txt'), 0);
});

test('permissions apply', { skip: !process.versions.gonode }, () => {
  const { stdout } = spawnSync(process.execPath, ['--permission', '--allow-fs-read=*', __filename, 'confined'], { encoding: 'utf8' });
  assert.strictEqual(stdout, 'refused: true');
  assert.ok(!fs.existsSync('new.txt'));
});
