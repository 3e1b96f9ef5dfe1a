// Random operations on strings in every form that they are stored in: ASCII or not, short or
// long, joined from parts, and cut from others.
const { below, pick, sometimes, several, compare } = require('../../testdata/differential/generator.cjs');

const alphabets = [['a', 'b', ' ', 'A', ','], ['a', 'b', 'é', '\n', 'İ', 'ß', '\u00a0', '\ufeff'], ['a', '😀', '\ud83d', '\ude00', ',']];

function newString(most) {
  const alphabet = pick(alphabets);
  const parts = several(most, () => pick(alphabet).repeat(sometimes(4) ? 90 : 1));
  return pick([
    () => parts.join(''),
    () => parts.reduce((text, part) => text + part, ''),
    () => parts.reduce((text, part) => `${part}${text}`, ''),
    () => `é${parts.join('')}é`.slice(1, -1),
    () => Buffer.from(parts.join('')).toString(),
  ])();
}

function position(text) {
  return sometimes(85) ? below(text.length + 3) * pick([1, 1, 1, -1]) : pick([undefined, '1', 1.7, NaN, Infinity, null]);
}

const positions = (text, most) => several(most, () => position(text));
const sought = (text) => (sometimes(50) ? newString(2) : text.substr(below(text.length + 1), below(4)));

const operations = [
  (text) => text[pick(['slice', 'substring', 'substr'])](...positions(text, 2)),
  (text) => text[pick(['at', 'charAt', 'charCodeAt', 'codePointAt'])](...positions(text, 1)),
  (text) => text[pick(['indexOf', 'lastIndexOf', 'includes', 'startsWith', 'endsWith'])](sought(text), ...positions(text, 1)),
  (text) => text[pick(['trim', 'trimStart', 'trimEnd', 'toLowerCase', 'toUpperCase', 'toWellFormed', 'isWellFormed'])](),
  (text) => text[pick(['padStart', 'padEnd'])](below(text.length + 9), ...several(1, () => newString(3))),
  (text) => text[pick(['replace', 'replaceAll'])](sought(text), pick(['', '-', '$&$&', (match, index) => index])),
  (text) => text.split(sought(text), ...several(1, () => below(5))),
  (text) => text.concat(newString(4), below(9)),
  (text) => text.repeat(below(3)),
  (text) => newString(30) + text,
  (text) => `${text}${newString(30)}`,
  (text) => [...text].reverse().join(''),
  (text) => JSON.parse(JSON.stringify(text)),
  (text) => text[position(text)],
  (text) => {
    const other = sometimes(50) ? text.split('').join('') : newString(8);
    return [text === other, text < other, new Map([[text, 1]]).has(other), other in { [text]: 1 }, [text].includes(other)];
  },
];

compare(4000, () => {
  // Each result may be the operand of a later step, and none may change after it is made.
  const strings = [newString(pick([3, 12, 80]))];
  const others = [];
  for (let steps = 1 + below(8); steps > 0; steps--) {
    const result = pick(operations)(pick(strings));
    (typeof result === 'string' && result.length < 3000 ? strings : others).push(result);
  }
  return [strings, others];
});
