const assert = require('node:assert');
const { randomBytes } = require('node:crypto');
const diagnostics = require('node:diagnostics_channel');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { serve, answerOf } = require('./loopback.js');

const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM } = http2.constants;

test('concurrent bodies larger than the windows come back whole', async (t) => {
  const client = await serve(t, (stream) => stream.pipe(stream));
  const bodies = Array.from({ length: 5 }, () => randomBytes(300_000));
  const echoes = await Promise.all(bodies.map((body) => buffer(client.request({ ':method': 'POST' }).end(body))));
  assert.deepStrictEqual(echoes, bodies);
});

test('a reader that pauses holds up its writer, and no other stream', async (t) => {
  let written = 0;
  const client = await serve(t, (stream, headers) => {
    const write = () => {
      written += 10_000;
      if (!stream.closed && !stream.destroyed) stream.write(Buffer.alloc(10_000), write);
    };
    if (headers[':path'] === '/endless') write();
    else stream.end('other');
  });
  const endless = client.request({ ':path': '/endless' });
  await once(endless, 'response');
  await sleep(100);
  assert.strictEqual(await text(client.request()), 'other');
  assert.ok(written < 200_000, `${written} bytes were written`);
  endless.close(NGHTTP2_CANCEL);
});

test('repeated headers are joined by their kind', async (t) => {
  const client = await serve(t, (stream, headers, flags, raw) => {
    stream.respond([':status', 201, 'Set-Cookie', 'a', 'set-cookie', 'b', 'split', 'a\r\nb: c', 'latin', 'é']);
    stream.end(JSON.stringify([headers.cookie, headers.x, headers[http2.sensitiveHeaders], flags, raw.slice(-2)]));
  });
  const request = client.request({ cookie: ['a=1', 'b=2'], X: [1, 2], key: 'k', [http2.sensitiveHeaders]: ['Key'] });
  assert.strictEqual(request.sentHeaders[':path'], '/');
  const { status, headers, body } = await answerOf(request);
  assert.deepStrictEqual([status, headers['set-cookie'], headers.split, headers.latin], [201, ['a', 'b'], undefined, 'é']);
  assert.deepStrictEqual(JSON.parse(body), ['a=1; b=2', '1, 2', ['cookie', 'cookie', 'key'], 5, ['key', 'k']]);
});

test('bad headers throw', async (t) => {
  const client = await serve(t, assert.fail);
  for (const [headers, code] of [
    [{ 'a b': 1 }, 'ERR_INVALID_HTTP_TOKEN'],
    [{ ':other': 1 }, 'ERR_HTTP2_INVALID_PSEUDOHEADER'],
    [{ etag: ['a', 'b'] }, 'ERR_HTTP2_HEADER_SINGLE_VALUE'],
    [{ connection: 'close' }, 'ERR_HTTP2_INVALID_CONNECTION_HEADERS'],
    [{ ':method': 'CONNECT' }, 'ERR_HTTP2_CONNECT_AUTHORITY'],
  ]) {
    assert.throws(() => client.request(headers), { code });
  }
});

test('interim responses, trailers and a push', async (t) => {
  const client = await serve(t, (stream) => {
    stream.additionalHeaders({ ':status': 103, link: '</a>' });
    stream.pushStream({ ':path': '/a' }, (error, pushed) => pushed.end('pushed'));
    stream.respond({}, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ sum: 7 })).end('body');
  });
  const request = client.request().resume();
  const [[hints], [trailers], [pushed, promised]] = await Promise.all([once(request, 'headers'), once(request, 'trailers'), once(client, 'stream')]);
  assert.deepStrictEqual([hints.link, trailers.sum, promised[':path'], await text(pushed)], ['</a>', '7', '/a', 'pushed']);
});

test('a reset reaches the other end with its code', async (t) => {
  const client = await serve(t, (stream) => stream.on('error', () => {}).close(NGHTTP2_REFUSED_STREAM));
  const request = client.request({ ':method': 'POST' });
  await assert.rejects(once(request, 'close'), { code: 'ERR_HTTP2_STREAM_ERROR', message: /NGHTTP2_REFUSED_STREAM/ });
  assert.deepStrictEqual([request.rstCode, request.aborted, request.session], [NGHTTP2_REFUSED_STREAM, true, undefined]);
});

test('a signal cancels a request, and a timeout reports silence', async (t) => {
  const accepted = Promise.withResolvers();
  const client = await serve(t, (stream) => stream.setTimeout(5, () => accepted.resolve(stream)));
  const controller = new AbortController();
  const request = client.request({}, { signal: controller.signal });
  const stream = await accepted.promise;
  assert.strictEqual(stream.state.remoteClose, 1);
  controller.abort();
  await Promise.all([assert.rejects(once(request, 'close'), { name: 'AbortError' }), once(stream, 'close')]);
  assert.strictEqual(stream.rstCode, NGHTTP2_CANCEL);
});

test('an upload that nobody reads is stopped after the response', async (t) => {
  const client = await serve(t, (stream) => stream.respond({ ':status': 413 }, { endStream: true }));
  const request = client.request({ ':method': 'POST' });
  request.write('endless');
  const [[headers]] = await Promise.all([once(request, 'response'), once(request.resume(), 'close')]);
  assert.deepStrictEqual([headers[':status'], request.rstCode], [413, 0]);
});

test('files, ranges and failures', async (t) => {
  const content = randomBytes(100_000).toString('hex');
  fs.writeFileSync('file', content);
  const fd = fs.openSync('file');
  const client = await serve(t, (stream, { ':path': path }) => {
    const onError = ({ code }) => stream.end(code);
    if (path === '/fd') stream.respondWithFD(fd, {}, { offset: 3, length: 4 });
    else stream.respondWithFile(`.${path}`, {}, { onError, statCheck: (stat, headers) => void (headers.size = stat.size) });
  });
  const get = (path) => answerOf(client.request({ ':path': path }));
  const { headers, body } = await get('/file');
  assert.deepStrictEqual([headers['content-length'], headers.size, body], ['200000', '200000', content]);
  assert.strictEqual((await get('/fd')).body, content.slice(3, 7));
  assert.strictEqual((await get('/missing')).body, 'ENOENT');
  assert.strictEqual((await get('/')).body, 'ERR_HTTP2_SEND_FILE');
});

test('diagnostics channels and performance observers follow a stream', async (t) => {
  const seen = [];
  for (const stage of ['created', 'start', 'bodyChunkSent', 'bodySent', 'finish', 'close']) {
    const note = () => seen.push(stage);
    diagnostics.subscribe(`http2.client.stream.${stage}`, note);
    t.after(() => diagnostics.unsubscribe(`http2.client.stream.${stage}`, note));
  }
  const measured = Promise.withResolvers();
  const observer = new PerformanceObserver((list) => list.getEntriesByName('Http2Stream').some(({ detail }) => detail.bytesRead === 4) && measured.resolve());
  observer.observe({ type: 'http2' });
  const client = await serve(t, (stream) => stream.resume().on('end', () => stream.end('ok')));
  await once(client, 'connect');
  await once(client.request({ ':method': 'POST' }).end('body').resume(), 'close');
  await measured.promise;
  observer.disconnect();
  assert.deepStrictEqual(seen, ['start', 'created', 'bodyChunkSent', 'bodySent', 'finish', 'close']);
});
