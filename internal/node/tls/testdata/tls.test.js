const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const net = require('node:net');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');

const read = (name) => fs.readFileSync(`${__dirname}/keys/${name}`);
const identity = (name) => ({ key: read(`${name}.key`), cert: read(`${name}.pem`) });
const ca = read('ca.pem');

async function listen(t, server) {
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port, ca };
}

const serve = (t, options, handler) => listen(t, tls.createServer({ ...identity('server'), ...options }, handler));

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion} echoes a large body, and resumes`, async (t) => {
    const target = await serve(t, { maxVersion }, (socket) => socket.pipe(socket));
    const sent = Buffer.alloc(4 << 20, 'abcdefg');
    const first = tls.connect(target).end(sent);
    const [[session], echoed] = await Promise.all([once(first, 'session'), buffer(first)]);
    assert.ok(echoed.equals(sent));

    const second = tls.connect({ ...target, session });
    await once(second, 'secureConnect');
    assert.deepStrictEqual([second.getProtocol(), second.isSessionReused(), second.authorized], [maxVersion, true, true]);
    second.resume().end();
  });
}

test('a server is verified by default, before anything is sent to it', async (t) => {
  const target = await serve(t, {}, (socket) => socket.on('data', assert.fail));
  for (const [options, code] of [
    [{ ca: undefined }, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
    [{ servername: 'a.b.example.test' }, 'ERR_TLS_CERT_ALTNAME_INVALID'],
  ]) {
    const socket = tls.connect({ ...target, ...options });
    socket.write('secret');
    assert.strictEqual((await once(socket, 'error'))[0].code, code);
  }
});

test('a client certificate, SNI and ALPN reach the server', async (t) => {
  const SNICallback = (_, done) => setImmediate(done, null, tls.createSecureContext({ ...identity('server'), ca }));
  const target = await serve(t, { ca, requestCert: true, ALPNProtocols: ['b', 'c'], SNICallback }, (socket) => {
    socket.end(`${socket.getPeerCertificate().subject.CN} ${socket.servername} ${socket.alpnProtocol}`);
  });
  const socket = tls.connect({ ...target, ...identity('client'), servername: 'a.example.test', ALPNProtocols: ['a', 'b'] });
  assert.strictEqual(await text(socket), 'client a.example.test b');
  await assert.rejects(text(tls.connect(target)), { code: 'ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED' });
});

test('an open socket can start TLS', async (t) => {
  const target = await listen(t, net.createServer((plain) => {
    plain.write('ready');
    new tls.TLSSocket(plain, { isServer: true, ...identity('server') }).end('secure now');
  }));
  const socket = net.connect(target);
  await once(socket, 'data');
  assert.strictEqual(await text(tls.connect({ socket, ca })), 'secure now');
});

test('https keeps a connection alive', async (t) => {
  const target = await listen(t, https.createServer(identity('server'), (req, res) => res.end(`${req.socket.remotePort}`)));
  const agent = new https.Agent({ keepAlive: true, maxSockets: 1 });
  const get = async () => text((await once(https.get({ ...target, agent }), 'response'))[0]);
  assert.strictEqual(await get(), await get());
  agent.destroy();
});
