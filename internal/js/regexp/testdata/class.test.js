const assert = require('node:assert');
const util = require('node:util');
const vm = require('node:vm');

for (const [pattern, source] of [['a/b', 'a\\/b'], ['[/]\\/', '[/]\\/'], ['\n\\\n\u2028', '\\n\\n\\u2028'], ['', '(?:)']]) {
  assert.strictEqual(new RegExp(pattern).source, source);
}
assert.strictEqual(RegExp.escape('a.b c-\n😀\ud800'), '\\x61\\.b\\x20c\\x2d\\n😀\\ud800');

// The last match.
/(b)(x)?(c)/.test('abcd');
const { input, lastMatch, lastParen, leftContext, rightContext, $1, $2, $9 } = RegExp;
assert.deepStrictEqual([input, lastMatch, lastParen, leftContext, rightContext, $1, $2, $9], ['abcd', 'bc', 'c', 'a', 'd', 'b', '', '']);
/z/.test('a miss changes nothing');
assert.strictEqual(RegExp['$&'], 'bc');

// ES2025, in a file and in evaluated code.
assert.strictEqual(/^(?i:a)b$/.test('Ab'), true);
assert.strictEqual(/^(?i:a)b$/.test('AB'), false);
assert.strictEqual(/(?<n>\d+)px|rem(?<n>\d+)/.exec('rem4').groups.n, '4');
assert.deepStrictEqual('👩‍👩‍👧🇫🇷x'.match(/\p{RGI_Emoji}/gv), ['👩‍👩‍👧', '🇫🇷']);
assert.strictEqual(/\p{Script=Sidetic}/u.test('\u{10940}'), true);
assert.deepStrictEqual([...eval('/(?<=(a))[\\w--b]/dv').exec('abac').indices], [[3, 4], [2, 3]]);
assert.ok((0, eval)('/a/') instanceof RegExp);
assert.strictEqual(typeof /a/, 'object');

// An invalid literal is an error even if it never runs.
assert.throws(() => new vm.Script('if (false) /(/'), { message: 'Invalid regular expression: /(/: Unterminated group' });
assert.throws(() => eval('if (false) /a/gg'), { name: 'SyntaxError', message: 'Invalid regular expression flags' });

// Other modules know one by its slots.
const orphan = Object.setPrototypeOf(/a/giv, null);
assert.strictEqual(util.types.isRegExp(orphan), true);
assert.strictEqual(util.types.isRegExp(RegExp.prototype), false);
assert.strictEqual(Object.prototype.toString.call(orphan), '[object RegExp]');
assert.strictEqual(util.inspect([structuredClone(/a\/b/dy)]), '[ /a\\/b/dy ]');

// Neither long input nor deep nesting recurses without limit.
assert.strictEqual(/^"(?:[^"\\]|\\.)*"$/.test(`"${'x\\n'.repeat(300_000)}"`), true);
assert.throws(() => new RegExp('('.repeat(100_000) + ')'.repeat(100_000)), SyntaxError);
