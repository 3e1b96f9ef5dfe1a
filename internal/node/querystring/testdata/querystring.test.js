const assert = require('node:assert');
const { parse, stringify, escape, unescape } = require('node:querystring');

const bare = (object) => Object.assign(Object.create(null), object);

assert.deepStrictEqual(parse('a=1&a=2&b=x+y%21&c&&%zz=%C3%A9'), bare({ a: ['1', '2'], b: 'x y!', c: '', '%zz': 'é' }));
assert.deepStrictEqual(parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }), bare({ a: '1', b: '2' }));
assert.deepStrictEqual(parse('a=b', null, null, { decodeURIComponent: (text) => text.toUpperCase() }), bare({ A: 'B' }));
assert.deepStrictEqual(Object.keys(parse('__proto__=x')), ['__proto__']);

assert.strictEqual(stringify({ a: [1, 'x y'], b: null, c: [], d: true, e: NaN, é: 1n }), 'a=1&a=x%20y&b=&d=true&e=&%C3%A9=1');
assert.strictEqual(unescape(escape("🎉!'&")), "🎉!'&");
assert.throws(() => escape('\ud800'), { code: 'ERR_INVALID_URI' });
