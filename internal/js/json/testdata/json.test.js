const assert = require('assert');

const document = '{"1":[],"b":[1,2.5,-3e-7,1e+21,"é🎉\\n\\u0001\\ud800",null,true],"__proto__":{},"\\udc00":0}';
assert.strictEqual(JSON.stringify(JSON.parse(document.replace(',"\\udc00":0', ''))), document.replace(',"\\udc00":0', ''));
assert.strictEqual(JSON.parse(document)['\udc00'], 0);
assert.strictEqual(JSON.parse('"\ud83c"'), '\ud83c');
assert.deepStrictEqual(Object.entries(JSON.parse('{"b":1,"2":2,"a":3,"b":4}')), [['2', 2], ['b', 4], ['a', 3]]);
assert.ok(Object.is(JSON.parse('-0'), -0));

for (const [text, message] of [
  ['', 'Unexpected end of JSON input'],
  ['{a', "Expected property name or '}' in JSON at position 1 (line 1 column 2)"],
  ['[1,\n2 3]', "Expected ',' or ']' after array element in JSON at position 6 (line 2 column 3)"],
  ['[1,]', 'Unexpected token \']\', "[1,]" is not valid JSON'],
  ['01', 'Unexpected number in JSON at position 1 (line 1 column 2)'],
  ['"\\x"', 'Bad escaped character in JSON at position 2 (line 1 column 3)'],
  ['1\0', 'Unexpected non-whitespace character after JSON at position 1 (line 1 column 2)'],
]) {
  assert.throws(() => JSON.parse(text), { name: 'SyntaxError', message });
}

const revived = JSON.parse('{"big":12345678901234567890,"gone":1}', (key, value, { source }) => {
  if (key === 'big') return BigInt(source);
  return key === 'gone' ? undefined : value;
});
assert.deepStrictEqual(revived, { big: 12345678901234567890n });

const odd = [new Date(0), Object(1), Object('s'), NaN, undefined, () => {}, Symbol(), new Proxy([1], {}), { get a() { return 1; }, b: undefined }];
assert.strictEqual(JSON.stringify(odd), '["1970-01-01T00:00:00.000Z",1,"s",null,null,null,null,[1],{"a":1}]');
assert.strictEqual(JSON.stringify({ a: [1], b: {}, c: 2 }, ['a', 'b'], 1), '{\n "a": [\n  1\n ],\n "b": {}\n}');
assert.strictEqual(JSON.stringify({ a: 1 }, (key, value) => (key ? value + 1 : value)), '{"a":2}');
assert.strictEqual(JSON.stringify({ a: { toJSON: (key) => JSON.stringify([key]) } }), '{"a":"[\\"a\\"]"}');
assert.throws(() => JSON.stringify(1n), TypeError);

const cycle = { list: [] };
cycle.list.push(cycle);
assert.throws(() => JSON.stringify(cycle), { message: /^Converting circular structure to JSON\n.*\n.*property 'list'.*\n.*index 0 closes/ });
