process.noDeprecation = true;
const assert = require('node:assert');
const punycode = require('node:punycode');

for (const [text, encoded] of [['bücher', 'bcher-kva'], ['ü', 'tda'], ['plain', 'plain-'], ['☃-⌘', '--dqo34k'], ['💩', 'ls8h']]) {
  assert.strictEqual(punycode.encode(text), encoded);
  assert.strictEqual(punycode.decode(encoded), text);
}
assert.strictEqual(punycode.toASCII('é@bücher。de'), 'é@xn--bcher-kva.de');
assert.strictEqual(punycode.toUnicode('xn--bcher-kva.de'), 'bücher.de');
assert.throws(() => punycode.decode('a-!'), RangeError);
