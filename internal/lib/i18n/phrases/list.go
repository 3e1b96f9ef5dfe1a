// Package phrases writes lists, relative times, durations and the names of things, as a locale does.
package phrases

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// A ListFormat joins items.
type ListFormat struct {
	language                 string
	pair, start, middle, end string
}

// NewListFormat takes the type and style of Intl.ListFormat.
func NewListFormat(locale cldr.Locale, kind, style string) *ListFormat {
	key := "listPattern-type-" + map[string]string{"conjunction": "standard", "disjunction": "or", "unit": "unit"}[kind] + widthSuffix(style)
	data := locale.Table(cldr.Phrases)
	return &ListFormat{locale.Language, data.Get(key, "2"), data.Get(key, "start"), data.Get(key, "middle"), data.Get(key, "end")}
}

// widthSuffix is what CLDR adds to a key for a style.
func widthSuffix(style string) string {
	if style == "long" {
		return ""
	}
	return "-" + style
}

// Format joins items that are already formatted.
func (f *ListFormat) Format(items []parts.List) parts.List {
	if len(items) == 0 {
		return nil
	}

	// Each pattern joins an item to all that follow, so what it has after {1} goes at the very end.
	var list parts.List
	closing := ""
	last := len(items) - 1
	for i, item := range items[:last] {
		pattern := f.middle
		switch {
		case last == 1:
			pattern = f.beforeWord(f.pair, items[last].String())
		case i == last-1:
			pattern = f.beforeWord(f.end, items[last].String())
		case i == 0:
			pattern = f.start
		}
		opening, after, _ := strings.Cut(pattern, "{1}")
		before, between, _ := strings.Cut(opening, "{0}")
		list = append(list.Add(parts.Literal, before), item...).Add(parts.Literal, between)
		closing = after + closing
	}
	return append(list, items[last]...).Add(parts.Literal, closing)
}

// beforeWord adapts a conjunction to the word that follows it.
func (f *ListFormat) beforeWord(pattern, word string) string {
	word = strings.ToLower(word)
	starts := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	first, _ := utf8.DecodeRuneInString(word)

	switch {
	case f.language == "es" && (starts("i") || starts("hi") && !starts("hia") && !starts("hie")):
		return strings.Replace(pattern, " y ", " e ", 1)
	case f.language == "es" && (starts("o") || starts("ho") || starts("8") || word == "11" || starts("11 ")):
		return strings.Replace(pattern, " o ", " u ", 1)
	case f.language == "he" && word != "" && !unicode.Is(unicode.Hebrew, first):
		return strings.Replace(pattern, "\u05d5{1}", "\u05d5-{1}", 1)
	}
	return pattern
}
