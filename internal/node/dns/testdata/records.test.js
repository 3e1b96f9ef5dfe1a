// Every type of record, from a name server on the loopback interface.
const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const dns = require('node:dns/promises');
const { once } = require('node:events');
const { after, before, test } = require('node:test');

const short = (...numbers) => Buffer.from(numbers.flatMap((n) => [n >> 8, n & 255]));
const long = (...numbers) => short(...numbers.flatMap((n) => [0, n]));
const strings = (...parts) => Buffer.concat(parts.flatMap((part) => [Buffer.of(part.length), Buffer.from(part)]));
const name = (text) => strings(...text.split('.'), '');

const records = {
  NS: { code: 2, data: [name('ns.test')], want: ['ns.test'] },
  CNAME: { code: 5, data: [name('real.test')], want: ['real.test'] },
  SOA: {
    code: 6,
    data: [name('ns.test'), name('admin.test'), long(1, 2, 3, 4, 5)],
    want: { nsname: 'ns.test', hostmaster: 'admin.test', serial: 1, refresh: 2, retry: 3, expire: 4, minttl: 5 },
  },
  PTR: { code: 12, data: [name('host.test')], want: ['host.test'] },
  AAAA: { code: 28, data: [short(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1)], want: ['2001:db8::1'] },
  SRV: { code: 33, data: [short(1, 2, 8080), name('app.test')], want: [{ name: 'app.test', port: 8080, priority: 1, weight: 2 }] },
  NAPTR: {
    code: 35,
    data: [short(10, 20), strings('s', 'SIP+D2U', ''), name('sip.test')],
    want: [{ flags: 's', service: 'SIP+D2U', regexp: '', replacement: 'sip.test', order: 10, preference: 20 }],
  },
  CAA: { code: 257, data: [Buffer.of(128), strings('issue'), Buffer.from('ca.test')], want: [{ critical: 128, issue: 'ca.test' }] },
};

const server = dgram.createSocket('udp4', (query, from) => {
  const question = query.subarray(12, query.indexOf(0, 12) + 5);
  const code = question.readUInt16BE(question.length - 4);
  const data = Buffer.concat(Object.values(records).find((record) => record.code === code).data);
  const header = short(query.readUInt16BE(0), 0x8180, 1, 1, 0, 0);
  server.send([header, question, short(0xc00c, code, 1), long(60), short(data.length), data], from.port, from.address);
});
const resolver = new dns.Resolver();

before(async () => {
  await once(server.bind(0, '127.0.0.1'), 'listening');
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
});
after(() => server.close());

// Some versions of Node add a type to each record.
const withoutTypes = (value) => JSON.parse(JSON.stringify(value, (key, field) => (key === 'type' ? undefined : field)));

for (const [type, { want }] of Object.entries(records)) {
  test(type, async () => assert.deepEqual(withoutTypes(await resolver.resolve('a.test', type)), want));
}

test('an address leads back to its name', async () => {
  assert.deepEqual(await resolver.reverse('192.0.2.1'), ['host.test']);
  assert.deepEqual(await resolver.reverse('2001:db8::1'), ['host.test']);
  await assert.rejects(resolver.reverse('not an address'), { code: 'EINVAL' });
});

test('bad arguments are refused before any query', () => {
  assert.throws(() => resolver.resolve('a.test', 'WKS'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => resolver.setServers(['name.test']), { code: 'ERR_INVALID_IP_ADDRESS' });
  assert.throws(() => dns.lookup('127.0.0.1', { family: 5 }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => dns.lookup('127.0.0.1', { order: 'any' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => dns.lookupService('127.0.0.1', 65536), { code: 'ERR_SOCKET_BAD_PORT' });
});
