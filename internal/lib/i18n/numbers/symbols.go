package numbers

import (
	"cmp"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// A System is a numbering system with ten digits, as one locale uses it.
type System struct {
	name   string
	digits []rune // nil for ASCII's.
	data   *cldr.Table
}

// Systems lists the names of the numbering systems.
func Systems() (names []string) {
	for key := range cldr.Shared(cldr.Supplemental).Under("numberingSystems/") {
		names = append(names, strings.TrimSuffix(key, "/_digits"))
	}
	return names
}

// IsSystem reports whether name is one of [Systems].
func IsSystem(name string) bool { return digitsOf(name) != "" }

func digitsOf(system string) string {
	return cldr.Shared(cldr.Supplemental).Get("numberingSystems", system, "_digits")
}

// DefaultSystem returns the name of a locale's numbering system.
func DefaultSystem(locale cldr.Locale) string {
	return locale.Table(cldr.Numbers).Get("defaultNumberingSystem")
}

// NewSystem takes one of [Systems].
func NewSystem(locale cldr.Locale, name string) System {
	s := System{name: name, data: locale.Table(cldr.Numbers)}
	if name != "latn" {
		s.digits = []rune(digitsOf(name))
	}
	return s
}

// Transliterate replaces ASCII digits with the system's.
func (s System) Transliterate(text string) string {
	if s.digits == nil {
		return text
	}
	return strings.Map(func(char rune) rune {
		if '0' <= char && char <= '9' {
			return s.digits[char-'0']
		}
		return char
	}, text)
}

// Symbol returns a symbol by its name in CLDR, such as "decimal".
func (s System) Symbol(name string) string {
	key := "symbols-numberSystem-" + s.name
	if s.data.Get(key, "decimal") != "" {
		return s.data.Get(key, name)
	}

	// Arabic digits bring their own symbols. The JSON files have those only in locales that use them.
	if lender := map[string]string{"arab": "ar-EG", "arabext": "ps"}[s.name]; lender != "" && name != "nan" {
		locale, _ := cldr.Lookup(lender)
		return locale.Table(cldr.Numbers).Get(key, name)
	}
	return s.data.Get("symbols-numberSystem-latn", name)
}

// pattern reads from a group such as "decimalFormats".
func (s System) pattern(group, path string) string {
	return cmp.Or(s.data.Get(group+"-numberSystem-"+s.name, path), s.data.Get(group+"-numberSystem-latn", path))
}
