package collation

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// A tier is a group of scripts, which keep their usual order among themselves.
type tier []*unicode.RangeTable

// firstScripts returns those that a locale sorts before all others, or nil for the usual order.
func firstScripts(locale cldr.Locale) []tier {
	switch locale.Script {
	case "Hans", "Hant":
		return []tier{{unicode.Han}, {unicode.Bopomofo}}
	case "Jpan":
		return []tier{{unicode.Latin, unicode.Hiragana, unicode.Katakana, unicode.Han}}
	case "Kore":
		return []tier{{unicode.Hangul, unicode.Han}}
	}
	if locale.Language == "hr" || locale.Script == "Latn" && (locale.Language == "bs" || locale.Language == "sr") {
		return []tier{{unicode.Latin, unicode.Cyrillic}}
	}

	indic := map[string]*unicode.RangeTable{
		"Beng": unicode.Bengali, "Deva": unicode.Devanagari, "Gujr": unicode.Gujarati, "Guru": unicode.Gurmukhi, "Knda": unicode.Kannada,
		"Mlym": unicode.Malayalam, "Orya": unicode.Oriya, "Sinh": unicode.Sinhala, "Taml": unicode.Tamil, "Telu": unicode.Telugu,
	}
	if own := indic[locale.Script]; own != nil {
		return []tier{{own}, slices.Collect(maps.Values(indic))}
	}

	own := map[string]*unicode.RangeTable{
		"Arab": unicode.Arabic, "Armn": unicode.Armenian, "Cher": unicode.Cherokee, "Cyrl": unicode.Cyrillic, "Ethi": unicode.Ethiopic,
		"Geor": unicode.Georgian, "Grek": unicode.Greek, "Hebr": unicode.Hebrew, "Khmr": unicode.Khmer, "Laoo": unicode.Lao,
		"Mymr": unicode.Myanmar, "Thai": unicode.Thai, "Tibt": unicode.Tibetan,
	}[locale.Script]
	if own == nil {
		return nil
	}
	return []tier{{own}}
}

// lastCharacter finds one that sorts after every letter. The last for private use does, except
// in the tables that put Han characters after it.
func (c *Collator) lastCharacter() string {
	last := "\U0010fffd"
	if !slices.Contains(c.firstScripts[0], unicode.Han) {
		return last
	}
	for char := '\u4e00'; char <= '\u9fff'; char++ {
		if c.letters.CompareString(string(char), last) > 0 {
			last = string(char)
		}
	}
	return last
}

// demoteOtherScripts marks each letter once for every tier that it must follow.
func (c *Collator) demoteOtherScripts(text string) string {
	var result strings.Builder
	result.Grow(len(text))
	for _, char := range text {
		for _, scripts := range c.firstScripts {
			if !unicode.IsLetter(char) || unicode.In(char, scripts...) || unicode.Is(unicode.Common, char) {
				break
			}
			result.WriteString(c.afterLetters)
		}
		result.WriteRune(char)
	}
	return result.String()
}
