// Each input stands for gigabytes, so a decoder that did not stop early would run out of time or memory.
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const { Z_FULL_FLUSH, BROTLI_OPERATION_FLUSH, BROTLI_PARAM_QUALITY } = zlib.constants;
const zeros = Buffer.alloc(1 << 20);
// Node's fetch joins whatever was decoded between two reads, which depends on timing.
const largestChunk = process.versions.gonode ? zeros.length : 1 << 30;
const repeat = (piece) => Buffer.alloc(piece.length * 8192, piece);
const unfinished = (compress) => compress(zeros, { finishFlush: Z_FULL_FLUSH });

// After a flush, the next block of zeros can follow any number of times.
async function brotliBomb() {
  const stream = zlib.createBrotliCompress({ flush: BROTLI_OPERATION_FLUSH, params: { [BROTLI_PARAM_QUALITY]: 1 } });
  const pieces = [];
  for (let i = 0; i < 2; i++) {
    await promisify(stream.write).call(stream, zeros);
    pieces.push(stream.read());
  }
  return Buffer.concat([pieces[0], repeat(pieces[1])]);
}

const blocks = repeat(unfinished(zlib.deflateRawSync));
const formats = [
  ['gunzip', 'gzip', Buffer.concat([unfinished(zlib.gzipSync), blocks])],
  ['unzip', 'x-gzip', repeat(zlib.gzipSync(zeros))],
  ['inflate', 'deflate', Buffer.concat([unfinished(zlib.deflateSync), blocks])],
  ['inflateRaw', 'deflate', blocks],
  ['brotliDecompress', 'br', brotliBomb()],
  ['zstdDecompress', 'zstd', repeat(zlib.zstdCompressSync(zeros))],
];

for (const [name, coding, bomb] of formats) {
  test(`${name} stops at maxOutputLength`, async () => {
    const options = { maxOutputLength: zeros.length - 1 };
    const input = await bomb;
    assert.throws(() => zlib[`${name}Sync`](input, options), { code: 'ERR_BUFFER_TOO_LARGE' });
    await assert.rejects(promisify(zlib[name])(input, options), { code: 'ERR_BUFFER_TOO_LARGE' });
  });

  test(`a stream of ${name} waits for its reader`, async () => {
    const stream = zlib[`create${name[0].toUpperCase()}${name.slice(1)}`]().end(await bomb);
    await once(stream, 'readable');
    await promisify(zlib.gzip)(zeros);
    assert.ok(stream.readableLength <= zeros.length);
    stream.destroy();
  });

  test(`fetch decodes ${name} no faster than it is read`, async (t) => {
    const server = http.createServer(async (request, response) => response.setHeader('Content-Encoding', coding).end(await bomb));
    t.after(() => server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');

    const reader = (await fetch(`http://127.0.0.1:${server.address().port}`)).body.getReader();
    for (let i = 0; i < 3; i++) {
      const { value } = await reader.read();
      assert.ok(value.length <= largestChunk, `a chunk of ${value.length} bytes`);
      await promisify(zlib.gzip)(zeros);
    }
    await reader.cancel();
  });
}

test('output of exactly maxOutputLength is allowed', () => {
  for (const [encode, decode] of [['gzip', 'gunzip'], ['brotliCompress', 'brotliDecompress'], ['zstdCompress', 'zstdDecompress']]) {
    assert.strictEqual(`${zlib[`${decode}Sync`](zlib[`${encode}Sync`]('abc'), { maxOutputLength: 3 })}`, 'abc');
  }
});
