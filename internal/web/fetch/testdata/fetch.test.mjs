import assert from 'node:assert';
import { once } from 'node:events';
import http from 'node:http';
import zlib from 'node:zlib';

const large = 'abcdefgh'.repeat(1 << 18);
const routes = {
  '/echo': (request, response) => request.pipe(response.setHeader('content-type', request.headers['content-type'] ?? 'a/b')),
  '/moved': (_, response) => response.writeHead(303, { location: '/method' }).end(),
  '/loop': (_, response) => response.writeHead(302, { location: '/loop' }).end(),
  '/method': (request, response) => response.end(request.method),
  '/packed': (_, response) => response.setHeader('content-encoding', 'gzip, br').end(zlib.brotliCompressSync(zlib.gzipSync(large))),
  '/stall': (_, response) => response.write('start'),
  '/cut': (request, response) => response.write('start', () => request.socket.end()),
};
const server = http.createServer((request, response) => routes[request.url](request, response)).listen(0, '127.0.0.1');
await once(server, 'listening');
const base = `http://127.0.0.1:${server.address().port}`;
const post = (body) => fetch(`${base}/echo`, { method: 'POST', body, duplex: 'half' });

assert.strictEqual(await (await post(large)).text(), large);
assert.strictEqual(await (await post(new Blob([large]).stream())).clone().text(), large);
assert.strictEqual(await (await fetch(`${base}/packed`)).text(), large);

const form = new FormData();
form.append('a "b"', 'é');
form.append('file', new Blob(['x'], { type: 'a/b' }), 'x.txt');
const echoed = await (await post(form)).formData();
assert.deepStrictEqual([echoed.get('a "b"'), echoed.get('file').name, await echoed.get('file').text()], ['é', 'x.txt', 'x']);

const moved = await fetch(`${base}/moved`, { method: 'POST', body: 'x' });
assert.deepStrictEqual([moved.redirected, moved.url, await moved.text()], [true, `${base}/method`, 'GET']);
await assert.rejects(moved.text(), TypeError);
await assert.rejects(fetch(`${base}/loop`), (error) => error.cause.message === 'redirect count exceeded');
await assert.rejects(async () => (await fetch(`${base}/cut`)).text(), { name: 'TypeError', message: 'terminated' });

const controller = new AbortController();
const stalled = (await fetch(`${base}/stall`, { signal: controller.signal })).text();
controller.abort();
await assert.rejects(stalled, { name: 'AbortError' });

assert.strictEqual(await (await fetch('data:;base64,aGk=')).text(), 'hi');
assert.deepStrictEqual([...new Headers([['B', '1'], ['a', ' 2 '], ['b', '3']])], [['a', '2'], ['b', '1, 3']]);
assert.throws(() => new Headers({ a: 'x\r\ny: z' }), TypeError);

server.closeAllConnections();
await once(server.close(), 'close');
await assert.rejects(fetch(base), { name: 'TypeError', message: 'fetch failed' });
