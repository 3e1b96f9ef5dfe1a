const assert = require('node:assert');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const keys = `${__dirname}/../../../tls/testdata/keys`;
const ca = fs.readFileSync(`${keys}/ca.pem`);
const identity = { key: fs.readFileSync(`${keys}/server.key`), cert: fs.readFileSync(`${keys}/server.pem`) };

async function listen(t, server) {
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

// Two origins, and a proxy that answers plain requests itself and tunnels the rest.
async function setUp(t) {
  const answer = (request, response) => response.end(`origin ${request.url} ${request.headers['proxy-authorization']}`);
  const seen = [];
  const note = (request) => seen.push([request.method, request.url, request.headers['proxy-authorization']].join(' ').trim());
  const proxy = http.createServer((request, response) => {
    note(request);
    response.end('proxy');
  });
  proxy.on('connect', (request, client) => {
    note(request);
    const origin = net.connect(request.url.split(':')[1], '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client.on('error', () => {}).pipe(origin).on('error', () => {}).pipe(client);
    t.after(() => [client, origin].forEach((socket) => socket.destroy()));
  });
  return {
    seen,
    proxy: await listen(t, proxy),
    plain: await listen(t, http.createServer(answer)),
    secure: await listen(t, https.createServer(identity, answer)),
  };
}

async function get(url, options) {
  const [response] = await once((url.startsWith('https') ? https : http).get(url, { ca, ...options }), 'response');
  return text(response);
}

test('a plain request is handed to the proxy, with its credentials', async (t) => {
  const { seen, proxy, plain } = await setUp(t);
  const agent = new http.Agent({ proxyEnv: { http_proxy: `http://a%40:b@${proxy}`, HTTP_PROXY: `http://${plain}` } });
  assert.strictEqual(await get(`http://${plain}/x?y`, { agent }), 'proxy');
  assert.deepStrictEqual(seen, [`GET http://${plain}/x?y Basic ${btoa('a@:b')}`]);
});

test('secure requests share a tunnel, and the origin sees no credentials', async (t) => {
  const { seen, proxy, secure } = await setUp(t);
  const agent = new https.Agent({ keepAlive: true, proxyEnv: { HTTPS_PROXY: `http://a:b@${proxy}` } });
  assert.strictEqual(await get(`https://${secure}/1`, { agent }), 'origin /1 undefined');
  assert.strictEqual(await get(`https://${secure}/2`, { agent }), 'origin /2 undefined');
  assert.deepStrictEqual(seen, [`CONNECT ${secure} Basic ${btoa('a:b')}`]);
  await assert.rejects(get(`https://${secure}/`, { agent, ca: undefined }), { code: /VERIFY|SELF_SIGNED/ });
});

test('NO_PROXY', async (t) => {
  const { proxy, plain } = await setUp(t);
  const port = plain.split(':')[1];
  const lookup = (name, options, callback) => callback(null, [{ address: '127.0.0.1', family: 4 }]);
  for (const [list, host, direct] of [
    ['*', 'a.test', true], ['b.test, A.test', 'a.test', true], ['.a.test', 'www.a.test', true], ['*.a.test', 'www.a.test', true],
    [`a.test:${port}`, 'a.test', true], ['127.0.0.0-127.0.0.9', '127.0.0.1', true],
    ['a.test:1', 'a.test', false], ['.a.test', 'aa.test', false], ['127.0.0.2-127.0.0.9', '127.0.0.1', false],
  ]) {
    const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: `http://${proxy}`, NO_PROXY: list } });
    assert.strictEqual(await get(`http://${host}:${port}/`, { agent, lookup }) !== 'proxy', direct, `${host} in ${list}`);
  }
});

test('a proxy that refuses, hangs up or stays silent', async (t) => {
  const { secure } = await setUp(t);
  for (const [react, expected] of [
    [(socket) => socket.end('HTTP/1.1 407 Who\r\n\r\n'), { statusCode: 407 }],
    [(socket) => socket.end(), { message: /ended unexpectedly/ }],
    [(socket) => t.after(() => socket.destroy()), { message: /timed out after 200ms/ }],
  ]) {
    const proxy = await listen(t, http.createServer().on('connect', (request, socket) => react(socket.on('error', () => {}))));
    const timeout = expected.message?.source.includes('timed') ? 200 : undefined;
    const agent = new https.Agent({ timeout, proxyEnv: { HTTPS_PROXY: `http://${proxy}` } });
    await assert.rejects(get(`https://${secure}/`, { agent }), { code: 'ERR_PROXY_TUNNEL', ...expected });
    assert.strictEqual(agent.totalSocketCount, 0);
  }
});

test('bad settings', () => {
  for (const HTTP_PROXY of ['http://:80', 'http://a\n:b@127.0.0.1']) {
    assert.throws(() => new http.Agent({ proxyEnv: { HTTP_PROXY } }), { code: 'ERR_PROXY_INVALID_CONFIG' });
  }
});

test('setGlobalProxyFromEnv, and its undoing', async (t) => {
  const { seen, proxy, plain } = await setUp(t);
  const restore = http.setGlobalProxyFromEnv({ HTTP_PROXY: `http://${proxy}` });
  assert.strictEqual(await get(`http://${plain}/`), 'proxy');
  assert.strictEqual(await (await fetch(`http://${plain}/`, { method: 'POST', body: 'x' })).text(), 'origin / undefined');
  restore();
  assert.strictEqual(await get(`http://${plain}/`), 'origin / undefined');
  assert.deepStrictEqual(seen, [`GET http://${plain}/`, `CONNECT ${plain}`]);
});

test('the environment counts only when that is asked for', async (t) => {
  const { seen, proxy, secure } = await setUp(t);
  const script = `fetch('https://${secure}').then(() => https.get('https://${secure}', () => process.exit()))`;
  const env = { HTTPS_PROXY: `http://${proxy}`, NODE_EXTRA_CA_CERTS: `${keys}/ca.pem` };
  for (const [flags, NODE_USE_ENV_PROXY, tunnels] of [[[], '', 0], [[], '1', 2], [['--use-env-proxy'], '0', 2], [['--no-use-env-proxy'], '1', 0]]) {
    await promisify(execFile)(process.execPath, [...flags, '-e', script], { env: { ...env, NODE_USE_ENV_PROXY } });
    assert.strictEqual(seen.splice(0).length, tunnels);
  }
});
