// Chains that a client must refuse, and odd ones that it must accept.
const assert = require('node:assert');
const { X509Certificate } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const tls = require('node:tls');

const read = (name) => fs.readFileSync(`${__dirname}/chains/${name}`);

async function verdictOn(t, { chain = 'good', ca = 'root', lists }) {
  const server = tls.createServer({ key: read('leaf.key'), cert: read(`${chain}.pem`) }, (socket) => socket.on('error', () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = tls.connect({
    host: '127.0.0.1',
    port: server.address().port,
    servername: 'bank.test',
    ca: read(`${ca}.pem`),
    crl: lists?.map((name) => read(`${name}.crl`)),
  });
  t.after(() => {
    client.destroy();
    server.close();
  });
  return once(client, 'secureConnect').then(() => 'accepted', (error) => (error.code === 'UNSPECIFIED' ? error.message : error.code));
}

const cases = [
  [{}, 'accepted'],
  [{ chain: 'negative-serial' }, 'accepted'],

  [{ chain: 'key-usage' }, 'INVALID_PURPOSE'],
  [{ chain: 'any-purpose' }, 'INVALID_PURPOSE'],
  [{ chain: 'netscape-client' }, 'INVALID_PURPOSE'],

  [{ chain: 'common-name-inside' }, 'accepted'],
  [{ chain: 'common-name-outside' }, 'permitted subtree violation'],
  [{ chain: 'common-name-excluded' }, 'excluded subtree violation'],
  [{ chain: 'alternative-name-outside' }, 'permitted subtree violation'],
  [{ chain: 'directory-inside' }, 'accepted'],
  [{ chain: 'directory-outside' }, 'permitted subtree violation'],

  [{ ca: 'root-trusted' }, 'accepted'],
  [{ ca: 'root-for-email' }, 'INVALID_PURPOSE'],
  [{ ca: 'root-rejected' }, 'INVALID_PURPOSE'],

  [{ lists: ['current'] }, 'accepted'],
  [{ lists: ['expired', 'current'] }, 'accepted'],
  [{ lists: ['expired'] }, 'CRL_HAS_EXPIRED'],
  [{ lists: ['early'] }, 'CRL_NOT_YET_VALID'],
  [{ lists: ['revoked'] }, 'CERT_REVOKED'],
  [{ chain: 'common-name-inside', lists: ['current'] }, 'UNABLE_TO_GET_CRL'],
];

for (const [options, expected] of cases) {
  test(`${JSON.stringify(options)}: ${expected}`, async (t) => {
    assert.strictEqual(await verdictOn(t, options), expected);
  });
}

test('X509Certificate reads a TRUSTED CERTIFICATE block', () => {
  assert.deepStrictEqual(new X509Certificate(read('root-trusted.pem')).raw, new X509Certificate(read('root.pem')).raw);
});
