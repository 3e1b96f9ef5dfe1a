// The expected output is Node's.
const url = require('node:url');

process.noDeprecation = true;
function show(compute) {
  try {
    console.log(JSON.stringify(compute()));
  } catch (error) {
    console.log(error.code, error.message);
  }
}

const base = 'https://user:pass@example.com:8443/a/b/c?q=1#top';
for (const input of [
  '', '?x', '#y', '../../../d', '/a/%2e%2E/b', '//other', '\\\\other\\p', 'https:rel', 'http:host', ' HTTP://EXAMPLE.com:80/a b\n',
  'http://münchen.de/é?é\'#é', 'http://0x7f.1/', 'http://[::ffff:1.2.3.4]:0/', 'http://a@b@c/', 'http://a:99999', 'http://a b/',
  'http://1.2.3.4.5', 'file:///C|/../x', 'file://localhost/x', 'mailto:a b@c', 'web+x:/.//p', 'blob:https://a.b/id',
]) {
  show(() => { const { href, origin, host, pathname } = new URL(input, base); return [href, origin, host, pathname]; });
}

for (const [key, value] of [
  ['protocol', 'ws'], ['protocol', 'mailto'], ['username', 'a:b'], ['host', 'x:443'], ['hostname', 'x:1'], ['port', '80abc'],
  ['pathname', 'x?y'], ['search', '#'], ['hash', ''], ['href', 'relative'],
]) {
  show(() => Object.assign(new URL(base), { [key]: value }));
}

// A URL and its searchParams stay in step.
const linked = new URL(base);
const params = linked.searchParams;
params.append('b', 'x y&é');
params.append('a', '~');
params.set('q', '2');
params.sort();
show(() => [linked.href, params.size, params.getAll('b'), params.has('q', '1')]);
linked.search = 'k=1&k=2&%zz+';
params.delete('k', '1');
show(() => [[...params], [...params.keys()], linked.search]);
show(() => [`${new URLSearchParams({ a: 1 })}`, `${new URLSearchParams(new Map([['b', 2]]))}`, URL.canParse('x'), URL.parse('x')]);

show(() => [url.pathToFileURL('/a b/#%?/'), url.fileURLToPath('file:///a%20b/%C3%A9'), url.fileURLToPath('file://h/s/x', { windows: true })]);
show(() => url.fileURLToPath('file:///a%2Fb'));
show(() => [url.domainToASCII('münchen.de'), url.domainToUnicode('xn--mnchen-3ya.de'), url.urlToHttpOptions(new URL(base))]);

for (const input of ['/path?a=1&a=2', 'HTTP://u%40:p@Host:1/a b?q#h', 'mailto:a@b', 'http://[::1]', '//h/p']) show(() => url.parse(input, true));
for (const target of ['../x', '//h', '?y', 'ftp://f', '']) show(() => url.resolve(base, target));
show(() => [url.format({ protocol: 'http', hostname: '::1', port: 1, pathname: 'a#', query: { b: [1, 2] } }), url.format(new URL(base), { auth: false })]);
