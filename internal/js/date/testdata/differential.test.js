// Date.parse on texts that are put together from the parts of dates, in a zone whose clocks change.
const { below, pick, sometimes, several, compare } = require('../../testdata/differential/generator.cjs');

process.env.TZ = 'America/New_York';

const words = 'Jan march MAY December junk Thu am PM T t Z z UT UTC GMT EST pdt CEST é 年 (x) (a(b)c) ('.split(' ');
const marks = [...'    --//::..,+-)_\n\t\u00a0\u202f\u2028\0'];

const digits = (limit, width) => String(below(limit)).padStart(width, '0');
const number = () => digits(pick([3, 13, 13, 32, 61, 100, 2100, 1e6, 1e11]), pick([1, 1, 2, 2, 4, 6]));
const part = () => pick([number, number, () => pick(words), () => pick(marks)])();

const clock = () => `${digits(26, 2)}:${digits(61, 2)}${pick(['', `:${digits(61, 2)}`, `:00.${number()}`])}`;
const zone = () => pick(['', '', 'Z', ' GMT', ' PST', '+01:00', '-0530', ' GMT+8', ' UTC-03:30', ' PM']);
const year = () => pick([digits(3000, 4), '2021', `${pick('+-')}${digits(280000, 6)}`]);

const forms = [
  () => `${year()}-${digits(14, 2)}-${digits(33, 2)}`,
  () => `${year()}-${digits(14, 2)}-${digits(33, 2)}${pick('TT ')}${clock()}${zone()}`,
  () => `${pick(['2021-03-14', '2021-11-07'])}T0${below(4)}:30`,
  () => `${digits(14, 1)}/${digits(33, 1)}/${number()} ${clock()}${zone()}`,
  () => `Thu, ${digits(33, 2)} ${pick(words)} ${year()} ${clock()}${zone()}`,
  () => several(7, part).join(pick(['', ' '])),
];

function damage(text) {
  const at = below(text.length + 1);
  return text.slice(0, at) + (sometimes(70) ? part() : '') + text.slice(at + below(2));
}

compare(3000, () => {
  const text = sometimes(40) ? damage(pick(forms)()) : pick(forms)();
  return [text, Date.parse(text), new Date(text).getTime()];
});
