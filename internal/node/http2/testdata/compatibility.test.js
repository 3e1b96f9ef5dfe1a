const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { connect, answerOf } = require('./loopback.js');

// Gives the two ends of one request.
async function exchange(t, headers, options) {
  const server = http2.createServer(() => {});
  const client = await connect(t, server);
  const stream = client.request(headers, options);
  const [req, res] = await once(server, 'request');
  return { client, stream, req, res };
}

test('a request shows its head, body and trailers', async (t) => {
  const { stream, req, res } = await exchange(t, { ':method': 'PUT', ':path': '/a?b', name: 'value' }, { waitForTrailers: true });
  assert.deepStrictEqual([req.method, req.url, req.scheme, req.httpVersion, req.complete], ['PUT', '/a?b', 'http', '2.0', false]);
  assert.deepStrictEqual([req.headers.name, req.rawHeaders.at(-1), req.authority], ['value', 'value', req.headers[':authority']]);
  assert.ok(req.socket instanceof net.Socket && req.socket === res.socket && res.req === req);
  assert.strictEqual(req.socket.remoteAddress, '127.0.0.1');
  req.url = '/c';
  assert.deepStrictEqual([req.url, req.headers[':path']], ['/c', '/c']);

  let length = 0;
  stream.on('wantTrailers', () => stream.sendTrailers({ sum: 1 })).end('x'.repeat(300_000));
  await once(req.on('data', (chunk) => (length += chunk.length)), 'end');
  assert.deepStrictEqual([length, req.trailers.sum, req.rawTrailers, req.complete], [300_000, '1', ['sum', '1'], true]);
});

test('a response gathers its headers until they are sent', async (t) => {
  const { stream, res } = await exchange(t);
  res.setHeader('One', 1);
  res.appendHeader('one', 2);
  res.setHeader('gone', 1);
  res.removeHeader('GONE');
  res.removeHeader('date');
  assert.deepStrictEqual([{ ...res.getHeaders() }, res.getHeaderNames(), res.hasHeader('ONE')], [{ one: [1, 2] }, ['one'], true]);
  assert.throws(() => res.setHeader(':status', 1), { code: 'ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED' });
  assert.throws(() => (res.statusCode = 600), { code: 'ERR_HTTP2_STATUS_INVALID' });
  res.writeEarlyHints({ link: '</a>; rel=preload' });
  res.writeHead(202, [['two', 'a'], ['two', 'b']]);
  assert.throws(() => res.setHeader('late', 1), { code: 'ERR_HTTP2_HEADERS_SENT' });
  res.addTrailers({ sum: 1 });

  const ended = new Promise((resolve) => res.end('body', resolve));
  const [[hints], { status, headers, body }, [trailers]] = await Promise.all([once(stream, 'headers'), answerOf(stream), once(stream, 'trailers'), ended]);
  assert.deepStrictEqual([hints[':status'], status, body, trailers.sum], [103, 202, 'body', '1']);
  assert.deepStrictEqual([headers.one, headers.two, headers.date], ['1, 2', 'a, b', undefined]);
});

test('a pipe to a response waits for it to drain', async (t) => {
  const { stream, res } = await exchange(t);
  Readable.from(Array(50).fill('x'.repeat(50_000))).pipe(res);
  const [{ body }] = await Promise.all([answerOf(stream), once(res, 'finish'), once(res, 'close')]);
  assert.strictEqual(body.length, 2_500_000);
});

test('a HEAD response has no body, and finishes when it is ended', async (t) => {
  const { stream, res } = await exchange(t, { ':method': 'HEAD' });
  res.writeHead(200, { 'content-length': 4 });
  assert.strictEqual((await answerOf(stream)).body, '');
  await new Promise((resolve) => res.end('body', resolve));
});

test('a cancelled request is aborted', async (t) => {
  const { stream, req, res } = await exchange(t);
  stream.close(http2.constants.NGHTTP2_CANCEL);
  await Promise.all([once(req, 'aborted'), once(req, 'close'), once(res, 'close')]);
  const error = await new Promise((resolve) => res.write('late', resolve));
  assert.deepStrictEqual([req.aborted, error.code], [true, 'ERR_HTTP2_INVALID_STREAM']);
});

test('a response can push another', async (t) => {
  const { client, res } = await exchange(t);
  res.createPushResponse({ ':path': '/pushed' }, (error, pushed) => pushed.end('pushed'));
  const [pushed] = await once(client, 'stream');
  assert.strictEqual(await text(pushed), 'pushed');
});

test('expectations and CONNECT have default answers', async (t) => {
  const client = await connect(t, http2.createServer((req, res) => res.end()));
  const statusOf = async (headers) => (await answerOf(client.request(headers).end())).status;
  assert.strictEqual(await statusOf({ expect: 'more' }), 417);
  assert.strictEqual(await statusOf({ ':method': 'CONNECT', ':authority': 'a:1' }), 405);
  await once(client.request({ expect: '100-continue' }), 'continue');
});

test('subclasses and replaced methods are called', async (t) => {
  const calls = [];
  const spy = (object, name) => {
    const original = object[name];
    object[name] = function (...args) {
      calls.push(name);
      return original.apply(this, args);
    };
  };
  class Request extends http2.Http2ServerRequest {}
  class Response extends http2.Http2ServerResponse {}
  const client = await connect(t, http2.createServer({ Http2ServerRequest: Request, Http2ServerResponse: Response }, (req, res) => {
    for (const name of ['write', 'writeHead']) spy(res, name);
    for (const name of ['respond', 'write', 'end']) spy(res.stream, name);
    res.end(`${req instanceof Request} ${res instanceof Response}`);
  }));
  assert.strictEqual((await answerOf(client.request())).body, 'true true');
  assert.deepStrictEqual(calls, ['write', 'writeHead', 'respond', 'write', 'end']);
});
