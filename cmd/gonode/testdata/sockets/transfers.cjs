// Prints a digest of every chunk's size and turn, for large requests over each protocol.
const { hash } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const path = require('node:path');

const keyFile = (name) => fs.readFileSync(path.join(__dirname, '../../../../internal/node/tls/testdata/keys', name));
const keys = { key: keyFile('server.key'), cert: keyFile('server.pem') };
const trusting = { rejectUnauthorized: false };
const body = Buffer.alloc(3_000_000);
const events = [];

async function drain(name, stream) {
  let total = 0;
  for await (const chunk of stream) {
    total += chunk.length;
    events.push([name, chunk.length, performance.nodeTiming.uvMetricsInfo.loopCount]);
  }
  if (total !== body.length) throw new Error(`${name} had ${total} bytes`);
}

async function answer(request, response) {
  await drain('request', request);
  response.end(body);
}

async function exchange(server, post) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  await Promise.all(['a', 'b'].map(async (name) => drain(name, await post(host))));
  server.close();
}

async function main() {
  await exchange(http.createServer(answer), async (host) => (await fetch(`http://${host}`, { method: 'POST', body })).body);
  await exchange(https.createServer(keys, answer), (host) => new Promise((resolve) => {
    https.request(`https://${host}`, { method: 'POST', ...trusting }, resolve).end(body);
  }));
  await exchange(http2.createSecureServer(keys, answer), (host) => {
    const session = http2.connect(`https://${host}`, trusting);
    return session.request({ ':method': 'POST' }).end(body).on('close', () => session.close());
  });
  console.log(hash('sha1', events.join()));
}

main();
