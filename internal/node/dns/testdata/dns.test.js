const assert = require('node:assert');
const dgram = require('node:dgram');
const dns = require('node:dns/promises');
const { once } = require('node:events');
const { test } = require('node:test');

const words = (...numbers) => Buffer.from(numbers.flatMap((n) => [n >> 8, n & 255]));
const labels = (...parts) => Buffer.concat(parts.flatMap((part) => [Buffer.of(part.length), Buffer.from(part)]));
const RECORDS = { 1: Buffer.of(192, 0, 2, 1), 15: Buffer.concat([words(10), labels('mail', 'test', '')]), 16: labels('a', 'b') };

// Knows the records above for any name, except one that is absent and one that it ignores.
async function resolverFor(t, options) {
  const server = dgram.createSocket('udp4', (query, from) => {
    if (query.includes('silent')) return;
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const type = question.readUInt16BE(question.length - 4);
    const data = query.includes('absent') ? undefined : RECORDS[type];
    const header = words(query.readUInt16BE(0), query.includes('absent') ? 0x8183 : 0x8180, 1, data ? 1 : 0, 0, 0);
    // An answer to another question comes first, and must be ignored.
    server.send([words(query.readUInt16BE(0), 0x8183, 1, 0, 0, 0), labels('other', ''), words(type, 1)], from.port, from.address);
    server.send([header, question, ...data ? [words(0xc00c, type, 1, 0, 60, data.length), data] : []], from.port, from.address);
  });
  t.after(() => server.close());
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const resolver = new dns.Resolver(options);
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  return resolver;
}

test('records come in their documented forms', async (t) => {
  const resolver = await resolverFor(t);
  assert.deepStrictEqual(await resolver.resolve4('a.test', { ttl: true }), [{ address: '192.0.2.1', ttl: 60 }]);
  assert.deepStrictEqual(await resolver.resolve('a.test', 'TXT'), [['a', 'b']]);
  const [{ exchange, priority }] = await resolver.resolveMx('a.test');
  assert.deepStrictEqual([exchange, priority], ['mail.test', 10]);
});

test('failures have their codes', async (t) => {
  const resolver = await resolverFor(t);
  await assert.rejects(resolver.resolve4('absent.test'), { code: 'ENOTFOUND', syscall: 'queryA', hostname: 'absent.test' });
  await assert.rejects(resolver.resolve6('a.test'), { code: 'ENODATA' });
  const impatient = await resolverFor(t, { timeout: 1, tries: 1 });
  await assert.rejects(impatient.resolve4('silent.test'), { code: 'ETIMEOUT' });
  const pending = resolver.resolve4('silent.test');
  resolver.cancel();
  await assert.rejects(pending, { code: 'ECANCELLED' });
});

test('lookup reads the hosts file, and passes addresses through', async () => {
  assert.deepStrictEqual(await dns.lookup('localhost', 4), { address: '127.0.0.1', family: 4 });
  assert.deepStrictEqual(await dns.lookup('::1', { all: true }), [{ address: '::1', family: 6 }]);
});

test('a call that is refused holds up no later query', async (t) => {
  const resolver = new (require('node:dns').Resolver)();
  resolver.setServers((await resolverFor(t)).getServers());
  assert.throws(() => resolver.resolve4('a.test'), { code: 'ERR_INVALID_ARG_TYPE' });
  const failure = new Promise((resolve) => resolver.resolve4('silent.test', resolve));
  resolver.cancel();
  assert.strictEqual((await failure).code, 'ECANCELLED');
});
