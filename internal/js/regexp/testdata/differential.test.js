// Random patterns, valid or not, on random texts.
const { below, pick, sometimes, several, compare } = require('../../testdata/differential/generator.cjs');

const ascii = [...'aaaabbbcABk1_ -\n'];
const others = ['é', 'É', 'ß', 'ſ', '\u212a', 'σ', 'ς', '\u2028', '😀', '😁', '𐐀', '𐐨', '\ud83d', '\ude00'];
const escapes = String.raw`\d \D \w \W \s \S \n \x61 \u0062 \cJ \0 \. \/ \ud83d\ude00`.split(' ');
const properties = String.raw`\p{L} \P{Ll} \p{Lu} \p{sc=Greek} \p{Emoji} \u{1f600}`.split(' ');
const quantifiers = '* + ? * + ? {2} {0,2} {1,3} {2,} {0} {1}'.split(' ');
const openers = '( ( ( (?: (?: (?= (?! (?<= (?<!'.split(' ');
const debris = String.raw`( ) [ ] [^ { } {1 {2,1} * ? + | - ^ \ \c \k \k<x> \k<z> \8 \01 \400 \u \u{ \x \p \p{ \p{Nope}
  \q{ -- && ! !! (? (?< (?<1> (?i (?i-i: (?-: (?m-s: \- \b \B \d a z ,`.split(/\s+/);

const character = () => pick(sometimes(85) ? ascii : others);

function classMember(flags) {
  if (sometimes(25)) return pick(['a-c', 'A-Z', '0-9', 'à-ÿ']);
  if (sometimes(25)) return pick(/[uv]/.test(flags) && sometimes(40) ? properties : escapes);
  if (flags.includes('v') && sometimes(25)) return sometimes(50) ? characterClass(flags) : pick(['\\q{ab|c}', '\\q{abc|ab|}']);
  return character().replace('-', '\\-');
}

function characterClass(flags) {
  const operand = () => `[${classMember(flags)}${classMember(flags)}]`;
  const isOperation = flags.includes('v') && sometimes(25);
  const contents = isOperation ? operand() + pick(['--', '&&']) + operand() : several(3, () => classMember(flags)).join('');
  return `[${sometimes(25) ? '^' : ''}${contents}]`;
}

function atom(flags, depth) {
  if (depth < 3 && sometimes(28)) return `${pick(openers)}${disjunction(flags, depth + 1)})`;
  if (sometimes(18)) return characterClass(flags);
  if (sometimes(15)) return pick(/[uv]/.test(flags) && sometimes(30) ? properties : escapes);
  if (sometimes(8)) return pick(['\\1', '\\1', '\\2']);
  return sometimes(15) ? '.' : character();
}

function term(flags, depth) {
  if (sometimes(10)) return pick(['^', '$', '\\b', '\\B']);
  const text = atom(flags, depth);
  if (/^\(\?<?[=!]/.test(text) || sometimes(55)) return text;
  return text + pick(quantifiers) + (sometimes(25) ? '?' : '');
}

function disjunction(flags, depth) {
  // A name is used once in an alternative at most, because V8 misses some duplicates.
  const named = () => (depth === 0 && sometimes(15) ? `(?<x>${disjunction(flags, 1)})${pick(['', '*', '\\k<x>'])}` : '');
  const alternative = () => named() + several(3, () => term(flags, depth)).join('');
  return [alternative(), ...several(sometimes(5) ? 6 : 1, alternative)].join('|');
}

function textFor(source, flags) {
  const text = several(10, sometimes(50) ? character : () => pick(ascii)).join('');
  // Against the specification, V8 lets an assertion match between the halves of a character.
  const wouldSplit = /[uv]/.test(flags) && /\\B|\(\?<?[=!]/.test(source);
  return wouldSplit ? text.replace(/[\u{10000}-\u{10ffff}]/gu, 'é') : text;
}

const operations = {
  exec: (pattern, text) => {
    const match = pattern.exec(text);
    return match && [match.indices, match.groups];
  },
  test: (pattern, text) => [pattern.test(text), pattern.test(text)],
  match: (pattern, text) => text.match(pattern),
  matchAll: (pattern, text) => [...pattern[Symbol.matchAll](text)].map((match) => match.index),
  search: (pattern, text) => text.search(pattern),
  split: (pattern, text) => text.split(pattern, 8),
  replace: (pattern, text) => text.replace(pattern, "<$&|$1|$02|$10|$<x>|$`|$'|$$|$>"),
  replaceBy: (pattern, text) => text.replace(pattern, (...parts) => JSON.stringify(parts)),
};

compare(3000, () => {
  const flags = `d${[...'gimsy'].filter(() => sometimes(25)).join('')}${pick(['', '', 'u', 'v'])}`;
  const source = sometimes(15) ? several(5, () => pick(debris)).join('') : disjunction(flags, 0);
  const text = textFor(source, flags);
  const operation = sometimes(50) ? 'exec' : pick(Object.keys(operations));
  const start = sometimes(70) ? 0 : below(6);

  try {
    const pattern = Object.assign(new RegExp(source, flags), { lastIndex: start });
    return [source, flags, text, start, operation, operations[operation](pattern, text), pattern.lastIndex];
  } catch (error) {
    return [source, flags, text, start, 'error', error.message.toWellFormed()];
  }
});
