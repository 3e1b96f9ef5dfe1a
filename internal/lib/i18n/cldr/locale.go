package cldr

import (
	"cmp"
	"iter"
	"strings"
)

// A Locale is one that has data. Its script and region are the likely ones, if its name has none.
type Locale struct {
	Name                     string
	Language, Script, Region string
	data                     string
}

// Lookup drops subtags from the end of a canonical name until it finds a locale. If there is
// none, it returns the root locale under the given name, and false.
func Lookup(name string) (Locale, bool) {
	for candidate := name; ; {
		if fields := strings.Fields(Shared(locales).Get("name", candidate)); len(fields) > 0 {
			return Locale{Name: candidate, data: fields[0], Language: fields[1], Script: fields[2], Region: fields[3]}, true
		}
		end := strings.LastIndexByte(candidate, '-')
		if end < 0 {
			return Locale{Name: name, data: root, Language: root, Script: "Latn", Region: "001"}, false
		}
		candidate = candidate[:end]
	}
}

// Locales yields every locale that has data of its own.
func Locales() iter.Seq[Locale] {
	return func(yield func(Locale) bool) {
		for name := range Shared(locales).Under("parent/") {
			locale, _ := Lookup(name)
			if !yield(locale) {
				return
			}
		}
	}
}

// Table returns one of the locale's sections.
func (l Locale) Table(section Section) *Table { return load(section, l.data) }

// ForRegion reads supplemental data that is keyed by region, or else the world's. The region
// goes between prefix and suffix.
func ForRegion(prefix, region, suffix string) string {
	data := Shared(Supplemental)
	return cmp.Or(data.Get(prefix, region+suffix), data.Get(prefix, "001"+suffix))
}
