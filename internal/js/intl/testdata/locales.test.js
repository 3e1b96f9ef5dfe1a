const assert = require('assert');
const { test } = require('node:test');

test('tags are canonicalised', () => {
  for (const [given, expected] of Object.entries({
    'EN-latn-us': 'en-Latn-US',
    'iw-IL': 'he-IL',
    'sh': 'sr-Latn',
    'hy-SU': 'hy-AM',
    'art-lojban': 'jbo',
    'de-1996-1901': 'de-1901-1996',
    'en-u-nu-latn-kn-true-ca-islamicc-a-bc-x-y': 'en-a-bc-u-ca-islamic-civil-kn-nu-latn-x-y',
    'sl-t-IW-m0-names': 'sl-t-he-m0-prprname',
  })) {
    assert.deepStrictEqual(Intl.getCanonicalLocales(given), [expected]);
  }
  for (const malformed of ['', 'en_US', 'not a locale', 'en-', 'en-u', 'de-1901-1901', 'en-a-bc-a-de', 'x-private']) {
    assert.throws(() => Intl.getCanonicalLocales(malformed), RangeError, malformed);
  }
});

test('the first locale with data is chosen, with the keywords that take effect', () => {
  const chosen = (...args) => new Intl.DateTimeFormat(...args).resolvedOptions().locale;
  assert.strictEqual(chosen(['tlh', 'de-US', 'fr']), 'de');
  assert.strictEqual(chosen('th-u-nu-thai-co-phonebk-ca-gregory'), 'th-u-ca-gregory-nu-thai');
  assert.strictEqual(chosen('th-u-nu-thai', { numberingSystem: 'latn' }), 'th');
  assert.deepStrictEqual(Intl.ListFormat.supportedLocalesOf(['tlh', 'zh-TW', new Intl.Locale('fi')]), ['zh-TW', 'fi']);
});

test('Locale takes options and describes customs', () => {
  const locale = new Intl.Locale('ja-u-nu-latn', { region: 'jp', hourCycle: 'h12', numeric: true, firstDayOfWeek: 3 });
  assert.strictEqual(String(locale), 'ja-JP-u-fw-wed-hc-h12-kn-nu-latn');
  assert.deepStrictEqual([locale.baseName, locale.script, locale.numeric, locale.hourCycle], ['ja-JP', undefined, true, 'h12']);
  assert.deepStrictEqual(locale.getTimeZones(), ['Asia/Tokyo']);
  assert.strictEqual(locale.getWeekInfo().firstDay, 3);
  assert.strictEqual(new Intl.Locale('und-TW').maximize().baseName, 'zh-Hant-TW');
  assert.strictEqual(new Intl.Locale('zh-Hant').minimize().baseName, 'zh-TW');
});

test('supportedValuesOf lists what the formatters accept', () => {
  const examples = { calendar: 'persian', collation: 'phonebk', currency: 'EUR', numberingSystem: 'deva', timeZone: 'Europe/Oslo', unit: 'meter' };
  for (const [key, value] of Object.entries(examples)) assert.ok(Intl.supportedValuesOf(key).includes(value), key);
  for (const timeZone of Intl.supportedValuesOf('timeZone')) {
    assert.strictEqual(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone, timeZone);
  }
});

test('the classes stay hidden once they are used', () => {
  assert.ok(Intl.Collator);
  assert.deepStrictEqual(Object.keys(Intl), []);
});

test('a Thai date can show its era', () => {
  const text = new Date(0).toLocaleDateString('th', { era: 'short', timeZone: 'UTC' });
  assert.match(text, /^1\/1\/(พ\.ศ\. 2513|2513 พ\.ศ\.)$/); // Node's order, or that of the generic calendar.
});

test('collation follows the language and its keywords', () => {
  const sorted = (locale, words) => words.split(' ').sort(new Intl.Collator(locale).compare).join(' ');
  assert.strictEqual(sorted('no', 'å ø z æ a'), 'a z æ ø å');
  assert.strictEqual(sorted('ru', 'apple яблоко 1'), '1 яблоко apple');
  assert.strictEqual(sorted('en', 'a ₿ 🥰 1'), '🥰 ₿ 1 a');
  assert.strictEqual(sorted('de-u-co-phonebk', 'Muffel Müller'), 'Müller Muffel');
  assert.strictEqual(sorted('en-u-kn-kf-upper', '1.2.0 a A 1.10.0 1.0.0'), '1.0.0 1.2.0 1.10.0 A a');
});
