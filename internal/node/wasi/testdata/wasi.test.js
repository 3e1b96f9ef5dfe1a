'use strict';
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { WASI } = require('node:wasi');
const { assemble, op, type } = require('../../../../testdata/assemble.js');

const [result, vectors, text] = [0, 16, 64];
const [preopen, follow, create, setModified] = [3, 1, 1, 4];
const fileRights = 0xe0007fn;
const [badDescriptor, noSuchFile, notCapable] = [8, 44, 76];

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
    open: (path, flags = 0) => calls.path_open(preopen, follow, text, bytes.write(path, text), flags, fileRights, 0n, 0, result),
    write(descriptor, data) {
      bytes.writeUInt32LE(text, vectors);
      bytes.writeUInt32LE(bytes.write(data, text), vectors + 4);
      return calls.fd_write(descriptor, vectors, 1, result);
    },
    read(descriptor) {
      bytes.writeUInt32LE(text, vectors);
      bytes.writeUInt32LE(64, vectors + 4);
      assert.strictEqual(calls.fd_read(descriptor, vectors, 1, result), 0);
      return bytes.toString('utf8', text, text + bytes.readUInt32LE(result));
    },
    list(descriptor) {
      const [names, headerSize] = [[], 24];
      assert.strictEqual(calls.fd_readdir(descriptor, text, 1024, 0n, result), 0);
      for (let entry = text; entry < text + bytes.readUInt32LE(result);) {
        const end = entry + headerSize + bytes.readUInt32LE(entry + 16);
        names.push(bytes.toString('utf8', entry + headerSize, end));
        entry = end;
      }
      return names.filter((name) => !name.startsWith('.')).sort();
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

  assert.strictEqual(open('missing/a.txt'), noSuchFile);
  assert.strictEqual(open('link'), notCapable);
  assert.strictEqual(open('../outside.txt'), notCapable);
  if (process.versions.gonode) assert.notStrictEqual(open('up/outside.txt'), 0);
});

test('a file is read, written, sought and changed', () => {
  fs.mkdirSync('work');
  const { calls, bytes, open, write, read } = reactor({ preopens: { '/work': 'work' } });
  assert.strictEqual(open('a.txt', create), 0);
  const file = bytes.readUInt32LE(result);
  write(file, 'one two');
  assert.strictEqual(calls.fd_seek(file, 4n, 0, result), 0);
  assert.strictEqual(read(file), 'two');

  bytes.writeUInt32LE(bytes.write('ONE', text), vectors + 4);
  assert.strictEqual(calls.fd_pwrite(file, vectors, 1, 0n, result), 0);
  assert.strictEqual(calls.fd_pread(file, vectors, 1, 2n, result), 0);
  assert.strictEqual(bytes.toString('utf8', text, text + 3), 'E t');

  const append = 1;
  assert.strictEqual(calls.fd_filestat_set_size(file, 3n), 0);
  assert.strictEqual(calls.fd_fdstat_set_flags(file, append), 0);
  write(file, '!');
  assert.deepStrictEqual([calls.fd_sync(file), calls.fd_datasync(file)], [0, 0]);
  if (process.versions.gonode) assert.strictEqual(calls.fd_sync(preopen), 0);
  assert.strictEqual(fs.readFileSync('work/a.txt', 'utf8'), 'ONE!');

  assert.strictEqual(calls.fd_filestat_set_times(file, 0n, 5_000_000_000n, setModified), 0);
  assert.strictEqual(calls.fd_filestat_get(file, text), 0);
  assert.deepStrictEqual([bytes.readBigUInt64LE(text + 32), bytes.readBigUInt64LE(text + 48)], [4n, 5_000_000_000n]);
  assert.deepStrictEqual([calls.fd_close(file), calls.fd_close(file)], [0, badDescriptor]);
});

test('names are made, listed, moved and removed', () => {
  fs.mkdirSync('names/empty', { recursive: true });
  fs.writeFileSync('names/a', 'content');
  const { calls, bytes, list } = reactor({ preopens: { '/names': 'names' } });
  const first = (path) => [text, bytes.write(path, text)];
  const second = (path) => [text + 64, bytes.write(path, text + 64)];

  assert.strictEqual(calls.path_rename(preopen, ...first('a'), preopen, ...second('b')), 0);
  assert.strictEqual(calls.path_link(preopen, 0, ...first('b'), preopen, ...second('hard')), 0);
  assert.strictEqual(calls.path_symlink(...first('b'), preopen, ...second('soft')), 0);
  assert.notStrictEqual(calls.path_symlink(...first('/b'), preopen, ...second('absolute')), 0);
  assert.strictEqual(calls.path_remove_directory(preopen, ...first('empty')), 0);
  assert.deepStrictEqual(list(preopen), ['b', 'hard', 'soft']);
  fs.unlinkSync('names/hard');
  assert.deepStrictEqual(list(preopen), ['b', 'soft']);

  assert.strictEqual(calls.path_readlink(preopen, ...first('soft'), 256, 64, result), 0);
  assert.strictEqual(bytes.toString('utf8', 256, 257), 'b');
  const typeOf = (path, flags) => {
    assert.strictEqual(calls.path_filestat_get(preopen, flags, ...first(path), 256), 0);
    return bytes[256 + 16];
  };
  const [directory, regular, link] = [3, 4, 7];
  assert.deepStrictEqual([typeOf('.', 0), typeOf('soft', follow), typeOf('soft', 0)], [directory, regular, link]);
  assert.strictEqual(calls.path_filestat_set_times(preopen, follow, ...first('soft'), 0n, 7_000_000_000n, setModified), 0);
  assert.strictEqual(fs.statSync('names/b').mtimeMs, 7000);
  assert.throws(() => reactor({ preopens: { '/': 'missing' } }), { code: 'UVWASI_ENOENT' });
});

test('a name moves between preopened directories', () => {
  fs.mkdirSync('from');
  fs.mkdirSync('to');
  fs.writeFileSync('from/a', 'moved');
  const { calls, bytes } = reactor({ preopens: { '/from': 'from', '/to': 'to' } });
  const length = bytes.write('a', text);
  assert.strictEqual(calls.path_rename(preopen, text, length, preopen + 1, text, length), 0);
  assert.strictEqual(calls.path_rename(preopen, text, length, preopen + 1, text, length), noSuchFile);
  assert.strictEqual(calls.path_link(preopen + 1, 0, text, length, preopen, text, length), 0);
  assert.strictEqual(fs.statSync('from/a').ino, fs.statSync('to/a').ino);
});

// Node cannot poll an output that is a file.
test('polling finds the output writable before a clock is due', { skip: !process.versions.gonode }, () => {
  const { calls, bytes } = reactor();
  const [clock, output, events, writable] = [128, 176, 256, 2];
  bytes.writeBigUInt64LE(30_000_000_000n, clock + 24);
  bytes.writeBigUInt64LE(99n, output);
  bytes[output + 8] = writable;
  bytes.writeUInt32LE(1, output + 16);
  assert.strictEqual(calls.poll_oneoff(clock, events, 2, result), 0);
  assert.deepStrictEqual([bytes.readUInt32LE(result), bytes.readBigUInt64LE(events), bytes[events + 10]], [1, 99n, writable]);

  bytes.writeBigUInt64LE(1_000_000n, clock + 24);
  assert.strictEqual(calls.poll_oneoff(clock, events, 1, result), 0);
  assert.deepStrictEqual([bytes.readUInt32LE(result), bytes[events + 10]], [1, 0]);
});

test('the standard streams are descriptors of node:fs', () => {
  fs.writeFileSync('input.txt', 'typed');
  const { read, write } = reactor({ stdin: fs.openSync('input.txt'), stdout: fs.openSync('output.txt', 'w') });
  write(1, read(0));
  assert.strictEqual(read(0), '');
  assert.strictEqual(fs.readFileSync('output.txt', 'utf8'), 'typed');
});

test('permissions apply', { skip: !process.versions.gonode }, () => {
  const { stdout } = spawnSync(process.execPath, ['--permission', '--allow-fs-read=*', __filename, 'confined'], { encoding: 'utf8' });
  assert.strictEqual(stdout, 'refused: true');
  assert.ok(!fs.existsSync('new.txt'));
});
