const assert = require('node:assert');
const { test } = require('node:test');

const components = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const describe = (pattern) => components.map((name) => pattern[name]).join(' | ');

test('a pattern is divided and normalised', () => {
  for (const [args, expected] of [
    [['https://example.com/books/:id'], 'https | * | * | example.com |  | /books/:id | * | *'],
    [['http{s}?://:user\\::secret@{*.}?EXAMPLE.com:8080/é?q=*#top'], 'http{s}? | :user | :secret | {*.}?example.com | 8080 | /%C3%A9 | q=* | top'],
    [['https://example.com:443#x'], 'https | * | * | example.com |  | / |  | x'],
    [['http://[\\:\\:AB]:81'], 'http | * | * | [\\:\\:ab] | 81 | * | * | *'],
    [['data\\:text/*'], 'data | * | * |  |  | text/* | * | *'],
    [['../x/:file(.*)', 'https://example.com/a/b/c?q'], 'https | * | * | example.com |  | /a/x/:file(.*) | * | *'],
    [['?page=:n', 'https://example.com/a+b'], 'https | * | * | example.com |  | /a\\+b | page=:n | *'],
    [[{ pathname: '/{:a}b{-:c\\d}?{x}+(.*)' }], '* | * | * | * | * | /{:a}b{-:c\\d}?{x}+* | * | *'],
  ]) {
    assert.strictEqual(describe(new URLPattern(...args)), expected);
  }
});

test('groups capture', () => {
  for (const [pathname, path, expected] of [
    ['/books/:id', '/books/12', { id: '12' }],
    ['/books/:id', '/books/12/', undefined],
    ['/books/:id(\\d+)', '/books/x', undefined],
    ['/books/:id?', '/books', { id: undefined }],
    ['/files/:path+', '/files/a/b', { path: 'a/b' }],
    ['/files/:path*', '/files', { path: undefined }],
    ['/*.(png|jpg)', '/a/b.png', { 0: 'a/b', 1: 'png' }],
    ['/book{s}?', '/book', {}],
    ['/:größe', '/a/../b c', { größe: 'b%20c' }],
  ]) {
    const pattern = new URLPattern({ pathname });
    assert.deepStrictEqual(pattern.exec(path, 'https://example.com')?.pathname.groups, expected);
    assert.strictEqual(pattern.test({ pathname: path }), expected !== undefined);
  }
});

test('any form of a URL is matched as the parser leaves it', () => {
  const pattern = new URLPattern('https://:site.example.com/Home', { ignoreCase: true });
  assert.deepStrictEqual(pattern.exec(new URL('https://WWW.example.com:443/home')).hostname, { input: 'www.example.com', groups: { site: 'www' } });
  assert.ok(pattern.test({ pathname: 'home', baseURL: 'https://a.example.com/' }));
  assert.ok(pattern.test({ protocol: 'HTTPS', hostname: 'a.example.com', port: '443', pathname: '/home' }));
  assert.ok(!pattern.test('https://a.b.example.com/home'));
  assert.ok(!pattern.test('not a URL'));
  assert.deepStrictEqual([pattern.hasRegExpGroups, new URLPattern({ hash: '(a|b)' }).hasRegExpGroups], [false, true]);
});

test('mistakes are refused', () => {
  for (const input of ['/relative', { pathname: '/:a/:a' }, { pathname: '{a' }, { pathname: '(a' }, { pathname: '([)' }, { hostname: 'a b' }]) {
    assert.throws(() => new URLPattern(input), { name: 'TypeError', code: 'ERR_INVALID_URL_PATTERN' });
  }
  assert.throws(() => new URLPattern(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => new URLPattern().test({}, 'https://example.com'), TypeError);
});
