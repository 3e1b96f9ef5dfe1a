const assert = require('assert');

// Surrogates without the u flag.
assert.ok(!/[\uD800-\uDBFF](?![\uDC00-\uDFFF])/.test('🎉'));
assert.ok(/[\uD800-\uDBFF][\uDC00-\uDFFF]/.test('🎉'));
assert.deepStrictEqual('😀x🎉'.match(/🎉|😀/g), ['😀', '🎉']);
assert.strictEqual('a🎉'.replace(new RegExp('[\ud800-\udbff][\udc00-\udfff]', 'g'), '.'), 'a.');
assert.deepStrictEqual('a🎉b'.split(/[\ud800-\udbff][\udc00-\udfff]/), ['a', 'b']);
assert.strictEqual(/[^\ud800-\udfff]/.source, '[^\\ud800-\\udfff]');

assert.ok(/"(?:[^"\\]|\\.)*"/.test(`"${'a'.repeat(200000)}"`));

const indexed = /(?<word>b+)(x)?/d.exec('🎉abb');
assert.deepStrictEqual([...indexed.indices], [[3, 5], [3, 5], undefined]);
assert.deepStrictEqual(indexed.indices.groups.word, [3, 5]);
assert.deepStrictEqual([...'🎉a🎉a'.matchAll(/a/dgu)].map((match) => match.indices[0]), [[2, 3], [5, 6]]);
assert.strictEqual(String(new RegExp(/a/dg)), '/a/dg');

assert.strictEqual('abcé1'.replace(/[\p{L}--[a-b]]/gv, '.'), 'ab..1');
assert.strictEqual('aB1'.replace(/[\w&&\p{Lu}]/gv, '.'), 'a.1');
assert.strictEqual('ab1'.replace(/[^[a][0-9]]/gv, '.'), 'a.1');
assert.deepStrictEqual('xabc'.match(/[\q{a|abc}x]/gv), ['x', 'abc']);
for (const emoji of ['🎉', '👨‍👩‍👧', '🇸🇪', '1️⃣', '👍🏽', '❤️']) assert.match(emoji, /^\p{RGI_Emoji}$/v);
assert.doesNotMatch('1', /\p{RGI_Emoji}/v);
assert.deepStrictEqual([/a/v.flags, /a/v.unicodeSets, /a/.unicodeSets, /[[a]]/v.source], ['v', true, false, '[[a]]']);
assert.throws(() => new RegExp('a', 'uv'), SyntaxError);

/(\d+)-(\d+)/.test('from 10-20 on');
assert.deepStrictEqual([RegExp.$1, RegExp.$2, RegExp.$3, RegExp.lastMatch, RegExp.leftContext], ['10', '20', '', '10-20', 'from ']);

for (const match of [/b/.exec('ab'), 'ab'.match(/b/), ...'ab'.matchAll(/b/g)]) {
  assert.deepStrictEqual(Object.keys(match), ['0', 'index', 'input', 'groups']);
}

// With v, an empty match steps over a whole character.
assert.strictEqual('🎉a'.replace(/(?:)/gv, '-'), '-🎉-a-');
assert.deepStrictEqual('🎉a'.split(/(?:)/v), ['🎉', 'a']);
assert.deepStrictEqual([...'🎉'.matchAll(/(?:)/gv)].map((match) => match.index), [0, 2]);
assert.deepStrictEqual([/a/v.unicode, /a/dyvg.flags], [false, 'dgvy']);

// Expressions made from one pattern are separate objects.
{
  const [first, second] = [1, 2].map(() => new RegExp('a', 'g'));
  first.exec('aa');
  first.compile('b');
  assert.deepStrictEqual([second.lastIndex, second.source, new RegExp('a', 'g').source, new RegExp('a').global], [0, 'a', 'a', false]);
}
