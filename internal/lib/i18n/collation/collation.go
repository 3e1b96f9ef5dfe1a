// Package collation orders text as a language does.
//
// The weights are golang.org/x/text's, since CLDR's JSON has none. What that package lacks or
// gets wrong is done by rewriting the text first: numbers, punctuation and the order of scripts.
package collation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// Options have the names and values of Intl.Collator's, already checked.
type Options struct {
	Usage, Sensitivity, Collation, CaseFirst string
	Numeric, IgnorePunctuation               bool
}

// DefaultOptions returns those that a locale has unless told otherwise.
func DefaultOptions(locale cldr.Locale) Options {
	o := Options{Usage: "sort", Sensitivity: "variant", Collation: "default", CaseFirst: "false"}
	if locale.Language == "da" || locale.Language == "mt" {
		o.CaseFirst = "upper"
	}
	o.IgnorePunctuation = locale.Language == "th"
	return o
}

// Collations lists the orders that a language has besides its default, or all of them for "".
func Collations(languageCode string) (names []string) {
	for _, tag := range collate.Supported() {
		base, _ := tag.Base()
		name := tag.TypeForKey("co")
		if name != "" && name != "standard" && (languageCode == "" || base.String() == languageCode) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// A Collator compares strings. Only one goroutine may use it at a time.
type Collator struct {
	options Options
	// letters ignores case. full does not, and is nil if case must not matter.
	letters, full *collate.Collator
	ignoreAccents bool
	firstScripts  []tier
	afterLetters  string
	ascii         asciiWeights
}

// New prepares a collator.
func New(locale cldr.Locale, o Options) *Collator {
	c := &Collator{options: o, ignoreAccents: o.Sensitivity == "base" || o.Sensitivity == "case", firstScripts: firstScripts(locale)}
	var settings []collate.Option
	if c.ignoreAccents {
		settings = append(settings, collate.IgnoreDiacritics)
	}
	tag := tailoring(locale, o)
	c.letters = collate.New(tag, append(settings, collate.IgnoreCase, collate.IgnoreWidth)...)
	if o.Sensitivity == "variant" || o.Sensitivity == "case" {
		c.full = collate.New(tag, settings...)
	}
	if c.firstScripts != nil {
		c.afterLetters = c.lastCharacter()
	}
	c.ascii = c.weighASCII()
	return c
}

// tailoring names the table of x/text's to use.
func tailoring(locale cldr.Locale, o Options) language.Tag {
	name := locale.Name
	switch {
	case locale.Language == "no" || locale.Language == "nb":
		name = "nn" // The same order. x/text finds no table for the other two.
	case locale.Language == "de" && (o.Usage == "search" || o.Collation == "phonebk"):
		name = "de-u-co-phonebk"
	case locale.Language == "fr" && locale.Region == "CA":
		name = "fr-u-kb-true" // Accents count from the end of a word.
	case o.Collation == "pinyin":
		name = "zh"
	case o.Collation == "stroke" || locale.Script == "Hant":
		name = "zh-Hant"
	case o.Collation != "default":
		name = locale.Language + "-u-co-" + o.Collation
	}
	return language.Make(name)
}

// Compare returns -1, 0 or 1.
func (c *Collator) Compare(a, b string) int {
	if order := c.ascii.compare(a, b); order != 0 {
		return order
	}
	return c.compareInFull(a, b)
}

func (c *Collator) compareInFull(a, b string) int {
	a, b = c.rewrite(a), c.rewrite(b)
	upperFirst := c.options.CaseFirst == "upper"
	if c.full != nil && !upperFirst && !c.ignoreAccents {
		return c.full.CompareString(a, b)
	}
	if order := c.letters.CompareString(a, b); order != 0 || c.full == nil {
		return order
	}

	// Only case can still tell them apart.
	if c.ignoreAccents {
		a, b = withoutAccents(a), withoutAccents(b)
	}
	if upperFirst && strings.ContainsFunc(a+b, unicode.IsUpper) {
		a, b = b, a
	}
	return c.full.CompareString(a, b)
}

func (c *Collator) rewrite(text string) string {
	text = placeNewSymbols(norm.NFC.String(text))
	if c.options.Numeric {
		text = prefixNumbers(text)
	}
	if c.options.IgnorePunctuation {
		text = strings.Map(dropPunctuation, text)
	}
	if c.firstScripts != nil {
		text = c.demoteOtherScripts(text)
	}
	return text
}

// placeNewSymbols puts each symbol that has no weight after an old one of its kind, so that
// it sorts before the letters.
func placeNewSymbols(text string) string {
	if !strings.ContainsFunc(text, isNewSymbol) {
		return text
	}
	var result strings.Builder
	for _, char := range text {
		switch {
		case !isNewSymbol(char):
		case unicode.Is(unicode.Sc, char):
			result.WriteRune('₺')
		default:
			result.WriteRune('🙏')
		}
		result.WriteRune(char)
	}
	return result.String()
}

func isNewSymbol(char rune) bool {
	const firstEmoji, lastEmoji = 0x1f300, 0x1faff // Go's own tables lack the latest.
	return char > unicode.MaxLatin1 && (unicode.IsSymbol(char) || firstEmoji <= char && char <= lastEmoji) &&
		!unicode.Is(rangetable.Assigned(collate.UnicodeVersion), char)
}

func withoutAccents(text string) string {
	return runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(text))
}

func dropPunctuation(char rune) rune {
	if unicode.IsPunct(char) || unicode.IsSpace(char) {
		return -1
	}
	return char
}

// prefixNumbers makes the order of digits that of their numbers. Each run loses its leading
// zeros, and gains its length and, before that, the length of its length.
func prefixNumbers(text string) string {
	var result strings.Builder
	for {
		start := strings.IndexFunc(text, unicode.IsDigit)
		if start < 0 {
			return result.String() + text
		}
		rest := strings.TrimLeftFunc(text[start:], unicode.IsDigit)
		digits := strings.TrimLeft(strings.Map(asciiDigit, text[start:len(text)-len(rest)]), "0")
		length := strconv.Itoa(len(digits))
		result.WriteString(text[:start] + strconv.Itoa(len(length)) + length + digits)
		text = rest
	}
}

// asciiDigit relies on Unicode placing digits in runs of ten, from zero up.
func asciiDigit(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (digit-first)%10
}

// IsMissing reports whether CLDR defines an order for a language, but there are no weights for it here.
func IsMissing(languageCode, name string) bool {
	languages := map[string]string{
		"compat": "ar", "dict": "si", "searchjl": "ko", "trad": "bn es fi kn sv vi", "unihan": "ja ko zh", "zhuyin": "zh",
	}[name]
	return name == "emoji" || name == "eor" || slices.Contains(strings.Fields(languages), languageCode)
}
