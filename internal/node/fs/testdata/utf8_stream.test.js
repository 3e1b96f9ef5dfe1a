const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');

const read = (file) => fs.readFileSync(file, 'utf8');

for (const sync of [false, true]) {
  const open = async (name, options) => {
    const stream = new fs.Utf8Stream({ dest: `${sync}/${name}`, mkdir: true, sync, ...options });
    await once(stream, 'ready');
    return stream;
  };
  const end = (stream) => {
    const finished = once(stream, 'finish');
    stream.end();
    return finished;
  };

  test(`lines arrive in order (sync: ${sync})`, async () => {
    const stream = await open('order');
    const lines = Array.from({ length: 5000 }, (_, i) => `line ${i} 🌲\n`);
    for (const line of lines) stream.write(line);
    await end(stream);
    assert.strictEqual(read(stream.file), lines.join(''));
    assert.throws(() => stream.write('late'), { code: 'ERR_INVALID_STATE' });
  });

  test(`less than minLength waits for a flush (sync: ${sync})`, async () => {
    const stream = await open('waiting', { minLength: 100 });
    stream.write('a');
    assert.strictEqual(read(stream.file), '');
    stream.flushSync();
    assert.strictEqual(read(stream.file), 'a');
    stream.write('b');
    await promisify(stream.flush).call(stream);
    assert.strictEqual(read(stream.file), 'ab');
    await end(stream);
  });

  test(`more than maxLength is dropped (sync: ${sync})`, async () => {
    const stream = await open('dropping', { minLength: 100, maxLength: 4 });
    const dropped = [];
    stream.on('drop', (text) => dropped.push(text));
    for (const text of ['abc', 'de', 'f']) stream.write(text);
    await end(stream);
    assert.deepStrictEqual([read(stream.file), dropped], ['abcf', ['de']]);
  });

  test(`reopen starts a new file after a rotation (sync: ${sync})`, async () => {
    const stream = await open('rotated');
    stream.write('old');
    await once(stream, 'drain');
    fs.renameSync(stream.file, `${stream.file}.1`);
    stream.reopen();
    await once(stream, 'ready');
    stream.write('new');
    await end(stream);
    assert.deepStrictEqual([read(`${stream.file}.1`), read(stream.file)], ['old', 'new']);
  });

  // Node 24.16 throws a TypeError in this mode.
  test(`buffers can be written (sync: ${sync})`, { skip: !process.versions.gonode }, async () => {
    const stream = await open('bytes', { contentMode: 'buffer' });
    stream.write(Buffer.of(1, 2));
    stream.write(Buffer.of(255));
    await end(stream);
    assert.deepStrictEqual([...fs.readFileSync(stream.file)], [1, 2, 255]);
  });
}

test('a busy file and a short write lose nothing', async () => {
  let calls = 0;
  function writeSync(fd, data) {
    if (++calls === 1) throw Object.assign(new Error('busy'), { code: 'EAGAIN' });
    return fs.writeSync(fd, Buffer.from(data).subarray(0, 3));
  }
  const stream = new fs.Utf8Stream({ dest: 'short', sync: true, fs: { writeSync } });
  stream.write('abcdefgh');
  stream.end();
  await once(stream, 'finish');
  assert.strictEqual(read('short'), 'abcdefgh');
});

test('a file that cannot be opened is an error', async () => {
  assert.throws(() => new fs.Utf8Stream({ dest: 'missing/log', sync: true }), { code: 'ENOENT' });
  const [error] = await once(new fs.Utf8Stream({ dest: 'missing/log' }), 'error');
  assert.strictEqual(error.code, 'ENOENT');
});
