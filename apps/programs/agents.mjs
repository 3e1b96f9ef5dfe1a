// https-proxy-agent, agentkeepalive and http2-wrapper: the agents under npm, pnpm and got.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { HttpsAgent } from 'agentkeepalive';
import http2 from 'http2-wrapper';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { listen } from '../loopback.mjs';

const read = (name) => readFileSync(new URL(`../../internal/node/tls/testdata/keys/${name}`, import.meta.url));
const origin = https.createServer({ key: read('server.key'), cert: read('server.pem') }, (req, res) => res.end(req.url));
await listen(origin);
const { port } = origin.address();

const proxy = http.createServer().on('connect', (_req, client) => {
  console.log('the proxy opens a tunnel');
  const upstream = net.connect(port, '127.0.0.1', () => {
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(upstream).pipe(client);
  });
  client.on('error', () => upstream.destroy());
  upstream.on('error', () => client.destroy());
});

async function get(path, agent) {
  const req = https.get({ host: '127.0.0.1', servername: 'localhost', port, path, agent, ca: read('ca.pem') });
  const [res] = await once(req, 'response');
  console.log(await text(res), 'reused:', req.reusedSocket);
  await nextTurn();
}

await get('/tunnelled', new HttpsProxyAgent(await listen(proxy)));
const keeping = new HttpsAgent();
await get('/first', keeping);
await get('/second', keeping);
console.log('http2-wrapper offers', typeof http2.auto);

keeping.destroy();
proxy.close();
origin.close();
