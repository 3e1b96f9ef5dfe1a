// Generates calls to Intl over many locales, options and values, to compare with Node.
// Run by itself it prints every result, a line each: see docs/intl.md.

const locales = `en-US en-GB en-AU en-CA en-IN en-ZA de-DE de-CH de-AT fr-FR fr-CA es-ES es-MX es-AR pt-BR pt-PT it-IT nl-NL
  sv-SE nb-NO da-DK fi-FI is pl-PL cs-CZ sk hu ro bg el tr-TR ru-RU uk sr hr sl lt lv et ca he-IL ar ar-EG ar-SA fa-IR ur hi-IN
  bn ta mr th-TH vi-VN id-ID ms fil sw ja-JP ko-KR zh-CN zh-TW`.split(/\s+/);

const numeric = 'numeric';
const styles = ['full', 'long', 'medium', 'short'];
const widths = ['long', 'short', 'narrow'];
const clock = { hour: numeric, minute: '2-digit' };
const day = (month) => ({ year: numeric, month, day: numeric });

const dateOptions = [
  {},
  ...styles.flatMap((style) => [{ dateStyle: style }, { timeStyle: style }, { dateStyle: style, timeStyle: 'short' }]),
  ...widths.flatMap((width) => [{ month: width }, { weekday: width }, { hour: numeric, dayPeriod: width }]),
  ...['long', 'short'].flatMap((month) => [
    day(month), { year: numeric, month }, { month, day: numeric }, { weekday: month, ...day(month) }, { ...day(month), ...clock },
    { weekday: month, month, day: numeric }, { ...day(month), era: month },
  ]),
  ...['short', 'long', 'shortOffset', 'longOffset', 'shortGeneric', 'longGeneric'].map((timeZoneName) => ({ ...clock, timeZoneName })),
  ...['h11', 'h12', 'h23', 'h24'].map((hourCycle) => ({ ...clock, hourCycle })),
  ...[true, false].flatMap((hour12) => [{ timeStyle: 'medium', hour12 }, { hour: '2-digit', minute: '2-digit', hour12 }]),
  { year: numeric }, { day: numeric }, { hour: numeric }, clock, { weekday: 'short', ...clock },
  { year: '2-digit', month: '2-digit', day: '2-digit' }, { year: numeric, month: '2-digit', day: '2-digit' },
  { month: numeric, day: numeric }, { year: numeric, month: numeric }, { day: '2-digit', month: 'short', year: numeric },
  { ...day(numeric), ...clock, second: numeric }, { minute: '2-digit', second: '2-digit' },
  { ...clock, second: '2-digit', fractionalSecondDigits: 3 }, { ...day(numeric), timeZoneName: 'short' },
  { dateStyle: 'long', calendar: 'gregory', numberingSystem: 'latn' },
];
const moments = [
  ['UTC', '2024-09-05T07:04:09.123Z'], ['America/New_York', '2021-01-31T17:00:00Z'], ['Europe/Berlin', '2019-06-30T22:30:45Z'],
  ['Asia/Kolkata', '1999-12-25T15:15:15Z'], ['Australia/Sydney', '2025-03-09T04:59:59Z'], ['America/Sao_Paulo', '2030-11-02T09:10:00Z'],
];
const hour = 3600e3;
const spans = [0, hour / 4, 2 * hour, 9 * hour, 72 * hour, 1000 * hour, 9000 * hour];

const money = (currency, more) => ({ style: 'currency', currency, ...more });
const unit = (name, unitDisplay) => ({ style: 'unit', unit: name, unitDisplay });
const numberOptions = [
  {}, { style: 'percent' }, { style: 'percent', minimumFractionDigits: 1, signDisplay: 'exceptZero' },
  { minimumFractionDigits: 2, maximumFractionDigits: 2 }, { maximumSignificantDigits: 3 }, { minimumIntegerDigits: 3 },
  { useGrouping: false }, { useGrouping: 'always' }, { signDisplay: 'always' }, { notation: 'scientific' }, { notation: 'engineering' },
  { notation: 'compact' }, { notation: 'compact', compactDisplay: 'long' }, { notation: 'compact', maximumFractionDigits: 1 },
  { roundingMode: 'halfEven', maximumFractionDigits: 0 }, { roundingMode: 'floor', maximumFractionDigits: 1 },
  { roundingIncrement: 5, minimumFractionDigits: 2, maximumFractionDigits: 2 }, { numberingSystem: 'arab' }, { numberingSystem: 'deva' },
  ...['USD', 'EUR', 'JPY', 'GBP', 'CHF', 'INR', 'KWD'].map((currency) => money(currency)),
  ...['code', 'name', 'narrowSymbol'].map((currencyDisplay) => money('CAD', { currencyDisplay })),
  money('USD', { currencySign: 'accounting' }), money('EUR', { notation: 'compact' }), money('BRL', { trailingZeroDisplay: 'stripIfInteger' }),
  ...widths.flatMap((width) => ['kilometer-per-hour', 'celsius', 'megabyte', 'day', 'liter-per-minute', 'percent'].map((name) => unit(name, width))),
];
const numbers = [0, 1, 2, 5, -1, 0.256, 21.5, 1000, -1234.565, 12345, 999999, 2500000, 1234567890.125, 2n ** 64n, NaN, -Infinity];
const numberRanges = [[3, 5], [1, 1], [1200, 2500000], [-5, 1]];

const names = {
  language: ['en', 'de-AT', 'zh-Hant', 'pt-BR', 'sr-Latn-RS', 'tlh'], region: ['US', 'GB', 'CI', '419'], script: ['Latn', 'Hans'],
  currency: ['USD', 'JPY'], calendar: ['gregory', 'persian'], dateTimeField: ['year', 'weekOfYear', 'dayPeriod'],
};
const durations = [{ hours: 1, minutes: 46, seconds: 40 }, { years: 2, days: 5, milliseconds: 250 }, { minutes: -3, seconds: -7 }];
const words = `zebra Zoo apple Apple Äpfel år öl été ete côte coté ñu nube chata hora ışık ilk çay łza šest item10 item9 item09 1.0.0
  1.2.0 _x co-op coop яблоко Ёж ель αλφα שלום كتاب भारत ไทย 中 啊 あ ア 한`.split(/\s+/);
const collatorOptions = [{}, { numeric: true }, { sensitivity: 'base' }, { sensitivity: 'accent' }, { caseFirst: 'upper' }, { ignorePunctuation: true }];

const describe = (parts) => parts.map((part) => Object.values(part).join(':')).join('|');

// Each function yields [kind, options, call] for one locale.
function* dateCases(locale) {
  for (const [index, options] of dateOptions.entries()) {
    for (const [timeZone, text] of moments) {
      yield ['date', options, () => new Intl.DateTimeFormat(locale, { ...options, timeZone }).format(new Date(text))];
    }
    const [timeZone, text] = moments[index % moments.length];
    const start = Date.parse(text);
    const make = () => new Intl.DateTimeFormat(locale, { ...options, timeZone });
    yield ['dateParts', options, () => describe(make().formatToParts(start))];
    yield ['dateResolved', options, () => JSON.stringify(make().resolvedOptions())];
    for (const span of spans) yield ['dateRange', options, () => make().formatRange(start, start + span)];
    yield ['dateRangeParts', options, () => describe(make().formatRangeToParts(start, start + spans[index % spans.length]))];
  }
}

function* numberCases(locale) {
  for (const options of numberOptions) {
    const make = () => new Intl.NumberFormat(locale, options);
    for (const value of numbers) yield ['number', options, () => value.toLocaleString(locale, options)];
    for (const range of numberRanges) yield ['numberRange', options, () => make().formatRange(...range)];
    yield ['numberParts', options, () => describe(make().formatToParts(-12345.678))];
    yield ['numberResolved', options, () => JSON.stringify(make().resolvedOptions())];
  }
  for (const type of ['cardinal', 'ordinal']) {
    const make = () => new Intl.PluralRules(locale, { type });
    for (const value of [0, 1, 1.5, 2, 3, 5, 11, 21, 22, 100, 1e6]) yield ['plural', { type }, () => make().select(value)];
    yield ['plural', { type }, () => make().resolvedOptions().pluralCategories.join()];
  }
  for (const range of [[0, 1], [1, 2], [2, 21]]) yield ['pluralRange', {}, () => new Intl.PluralRules(locale).selectRange(...range)];
}

function* phraseCases(locale) {
  for (const style of widths) {
    for (const options of [{ style }, { style, numeric: 'auto' }]) {
      for (const args of [[-1, 'day'], [0, 'second'], [2, 'day'], [-5, 'minutes'], [1, 'year'], [1500.5, 'hour'], [-3, 'quarter']]) {
        yield ['relative', options, () => describe(new Intl.RelativeTimeFormat(locale, options).formatToParts(...args))];
      }
    }
    for (const type of ['conjunction', 'disjunction', 'unit']) {
      for (const items of [['Ana', 'Iris'], ['a', 'b', 'c', 'ocho']]) {
        yield ['list', { style, type }, () => new Intl.ListFormat(locale, { style, type }).format(items)];
      }
    }
  }
  for (const style of [...widths, 'digital']) {
    for (const duration of durations) yield ['duration', { style }, () => new Intl.DurationFormat(locale, { style }).format(duration)];
  }
  for (const [type, codes] of Object.entries(names)) {
    for (const options of [{ type }, { type, style: 'short', languageDisplay: 'standard' }]) {
      for (const code of codes) yield ['names', options, () => new Intl.DisplayNames(locale, options).of(code)];
    }
  }
}

function* otherCases(locale) {
  for (const options of collatorOptions) {
    yield ['collator', options, () => words.toSorted(new Intl.Collator(locale, options).compare).join(' ')];
  }
  yield ['collatorResolved', {}, () => JSON.stringify(new Intl.Collator(locale).resolvedOptions())];
  for (const method of ['maximize', 'minimize', 'getWeekInfo', 'getHourCycles', 'getCalendars', 'getTextInfo', 'getNumberingSystems']) {
    yield ['locale', { method }, () => JSON.stringify(new Intl.Locale(locale)[method](), (_, v) => v instanceof Intl.Locale ? String(v) : v)];
  }
}

// Yields a function for each case, which returns its line.
function* cases(chosen = locales) {
  for (const locale of chosen) {
    for (const generate of [dateCases, numberCases, phraseCases, otherCases]) {
      for (const [kind, options, call] of generate(locale)) {
        yield () => [kind, locale, Object.values(options), call()].join('\t');
      }
    }
  }
}

module.exports = { cases };

if (require.main === module) {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : locales;
  console.log(Array.from(cases(chosen), (run) => run()).join('\n'));
}
