const show = (values) => console.log(values.join(' | '));

const dollars = { style: 'currency', currency: 'USD' };
for (const options of [
  {}, { maximumFractionDigits: 2 }, { maximumSignificantDigits: 2 }, { style: 'percent' }, { notation: 'compact' },
  { notation: 'engineering' }, dollars, { ...dollars, currencySign: 'accounting' },
  { style: 'unit', unit: 'megabyte', unitDisplay: 'long' }, { roundingMode: 'halfEven', maximumFractionDigits: 0 },
]) {
  show([0, 1, 1.005, -1234.5, 999999, 2n ** 64n].map(new Intl.NumberFormat('en-US', options).format));
}
show(['de', 'fr', 'es', 'en-IN', 'pt-BR', 'ja'].map((locale) => (1234567.5).toLocaleString(locale, { style: 'currency', currency: 'EUR' })));

const date = new Date('2024-09-05T07:04:09.123Z');
for (const options of [
  {}, { dateStyle: 'full', timeStyle: 'long' }, { dateStyle: 'medium', timeStyle: 'short' }, { month: 'long', year: 'numeric' },
  { weekday: 'short', month: 'short', day: 'numeric' }, { hour: '2-digit', minute: '2-digit', hour12: false },
]) {
  show(['en-US', 'en-GB'].map((locale) => date.toLocaleString(locale, { timeZone: 'America/Los_Angeles', ...options })));
}
show(['default', 'en-CA', 'sv', 'de', 'ja'].map((locale) => date.toLocaleDateString(locale, { timeZone: 'UTC' })));

const words = ['a10', 'B', 'ä', 'a2', 'z', 'b'];
show([['en'], ['sv'], ['en', { numeric: true }], ['en', { caseFirst: 'upper' }]].map((args) => words.toSorted(new Intl.Collator(...args).compare)));
show(['base', 'accent', 'case'].map((sensitivity) => ['A', 'á'].map((other) => 'a'.localeCompare(other, 'en', { sensitivity }))));

show([1, 2, 5, 21, 1.5].map((n) => new Intl.PluralRules('ru').select(n)));
show([1, 2, 3, 11].map((n) => new Intl.PluralRules('en', { type: 'ordinal' }).select(n)));
show([-1, 0, 2].map((n) => new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(n, 'day')));
show(['en', 'en-GB'].map((locale) => new Intl.ListFormat(locale).format(['a', 'b', 'c'])));
for (const granularity of ['grapheme', 'word']) {
  show([...new Intl.Segmenter('en', { granularity }).segment("👨‍👩‍👧 it's")].map(({ segment, index }) => `${index}:${segment}`));
}
