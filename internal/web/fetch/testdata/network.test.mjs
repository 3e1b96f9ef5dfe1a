import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import zlib from 'node:zlib';

async function listen(t, server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, sockets };
}

const serve = (t, handler) => listen(t, http.createServer(handler));
const serveRaw = (t, reply) => listen(t, net.createServer((socket) => socket.on('data', () => reply(socket))));

async function echo(request, response) {
  const { searchParams } = new URL(request.url, 'http://echo.test');
  if (searchParams.has('to')) {
    response.writeHead(searchParams.get('status') ?? 302, { 'location': searchParams.get('to'), 'referrer-policy': searchParams.get('policy') ?? '' });
  }
  response.end(JSON.stringify({ method: request.method, headers: request.headers, body: await text(request) }));
}

const ask = async (...args) => (await fetch(...args)).json();

test('the referrer is cut down by its policy', async (t) => {
  const { url } = await serve(t, echo);
  const foreign = 'https://user:secret@a.test/page?q#part';
  for (const [referrer, referrerPolicy, expected] of [
    [undefined, undefined, undefined],
    [foreign, undefined, 'https://a.test/'],
    [`${url}/page`, undefined, `${url}/page`],
    [`${url}/page`, 'origin', `${url}/`],
    [foreign, 'unsafe-url', 'https://a.test/page?q'],
    [foreign, 'same-origin', undefined],
    [foreign, 'no-referrer', undefined],
  ]) {
    assert.strictEqual((await ask(url, { referrer, referrerPolicy })).headers.referer, expected, referrerPolicy);
  }
  const redirected = await ask(`${url}/?to=/&policy=no-referrer`, { referrer: foreign });
  assert.strictEqual(redirected.headers.referer, undefined);
  assert.throws(() => new Request(url, { referrer: 'nowhere' }), /Referrer "nowhere" is not a valid URL/);
});

test('a connection is kept only if the server will keep it for long enough', async (t) => {
  for (const [seconds, kept] of [[2, false], [30, true]]) {
    const reply = `HTTP/1.1 200 OK\r\nKeep-Alive: timeout=${seconds}, max=9\r\nContent-Length: 0\r\n\r\n`;
    const { url, sockets } = await serveRaw(t, (socket) => socket.write(reply));
    for (let count = 0; count < 4; count++) await (await fetch(url)).text();
    assert.strictEqual(sockets.length < 4, kept);
  }
});

test('redirects', async (t) => {
  const [{ url }, other] = [await serve(t, echo), await serve(t, echo)];
  const post = { method: 'POST', body: 'x', headers: { authorization: 'secret' } };

  const kept = await ask(`${url}/?status=307&to=/`, post);
  assert.deepStrictEqual([kept.method, kept.body, kept.headers.authorization], ['POST', 'x', 'secret']);
  const changed = await ask(`${url}/?status=303&to=${other.url}`, post);
  assert.deepStrictEqual([changed.method, changed.body, changed.headers.authorization], ['GET', '', undefined]);

  assert.strictEqual((await fetch(`${url}/?to=/`, { redirect: 'manual' })).status, 302);
  await assert.rejects(fetch(`${url}/?to=/`, { redirect: 'error' }), TypeError);
  await assert.rejects(fetch(`${url}/?to=data:,x`), TypeError);
  await assert.rejects(fetch(`${url}/?to=%23again`), ({ cause }) => cause.message === 'redirect count exceeded');
});

test('request bodies', async (t) => {
  const { url } = await serve(t, echo);
  const large = 'x'.repeat(100_000);
  for (const [body, expected, type] of [
    [large, large, 'text/plain;charset=UTF-8'],
    [new URLSearchParams({ a: 'b c' }), 'a=b+c', 'application/x-www-form-urlencoded;charset=UTF-8'],
    [new Blob(['blob'], { type: 'a/b' }), 'blob', 'a/b'],
    [Uint8Array.of(65), 'A', undefined],
    [ReadableStream.from([Buffer.from('one'), Buffer.from('two')]), 'onetwo', undefined],
  ]) {
    const received = await ask(url, { method: 'PUT', body, duplex: 'half' });
    assert.deepStrictEqual([received.body, received.headers['content-type']], [expected, type]);
  }
});

test('compressed responses', async (t) => {
  const content = 'abc'.repeat(100_000);
  const packers = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync };
  const { url } = await serve(t, ({ url: path }, response) => {
    response.setHeader('content-encoding', path.slice(1)).end(packers[path.slice(1)](content));
  });
  for (const coding in packers) {
    assert.strictEqual(await (await fetch(`${url}/${coding}`)).text(), content);
    assert.strictEqual(await text((await fetch(`${url}/${coding}`)).body), content);
  }
});

test('integrity', async (t) => {
  const { url } = await serve(t, (request, response) => response.end('content'));
  const integrityOf = (content) => `sha384-${createHash('sha384').update(content).digest('base64')}`;
  assert.strictEqual(await (await fetch(url, { integrity: integrityOf('content') })).text(), 'content');
  await assert.rejects(fetch(url, { integrity: integrityOf('other') }), TypeError);
});

test('servers that break off or talk nonsense', async (t) => {
  const silent = await serveRaw(t, (socket) => socket.end());
  await assert.rejects(fetch(silent.url), ({ cause }) => cause.code === 'UND_ERR_SOCKET');
  const garbled = await serveRaw(t, (socket) => socket.write('nonsense\r\n\r\n'));
  await assert.rejects(fetch(garbled.url), ({ cause }) => cause.name === 'HTTPParserError');
  const short = await serveRaw(t, (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc'));
  await assert.rejects((await fetch(short.url)).text(), { message: 'terminated' });
});

test('aborting, before and during the body', async (t) => {
  const { url } = await serve(t, (request, response) => response.write('first'));
  await assert.rejects(fetch(url, { signal: AbortSignal.abort() }), { name: 'AbortError' });
  const controller = new AbortController();
  const reading = (await fetch(url, { signal: controller.signal })).text();
  controller.abort();
  await assert.rejects(reading, { name: 'AbortError' });
});
