package numbers

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// FormatRange writes two numbers as a range, or as one approximate number if they look alike.
func (f *Format) FormatRange(start, end Decimal) parts.List {
	first, second := f.layOut(start, false, nil), f.layOut(end, false, nil)
	if first.key == second.key && slices.Equal(first.number, second.number) {
		l := f.layOut(start, true, nil)
		return f.measure(l.signed(nil), l.category).From(parts.Shared)
	}

	// Affixes are written once if they are alike, unless they are a single character.
	prefix, suffix := first.affixes.prefix, first.affixes.suffix
	length := utf8.RuneCountInString(prefix.String() + suffix.String())
	collapse := length > 1 && slices.Equal(prefix, second.affixes.prefix) && slices.Equal(suffix, second.affixes.suffix)
	from, to := first.number, second.number
	if !collapse {
		from, to = first.signed(nil), second.signed(nil)
	}

	pattern := f.system.pattern("miscPatterns", "range")
	if !collapse && length > 0 || f.isScientific() {
		pattern = spaceOut(pattern)
	}
	list := parts.Substitute(pattern, from.From(parts.StartRange), to.From(parts.EndRange))
	if collapse {
		list = first.affixes.surround(nil, list)
	}

	list = f.measure(list, f.plurals.SelectRange(first.category, second.category))
	for i := range list {
		if list[i].Source == "" {
			list[i].Source = parts.Shared
		}
	}
	return list
}

// spaceOut puts spaces around the dash of a range pattern.
func spaceOut(pattern string) string {
	before, rest, _ := strings.Cut(pattern, "{0}")
	dash, after, _ := strings.Cut(rest, "{1}")
	if strings.TrimLeftFunc(dash, unicode.IsSpace) == dash {
		dash = " " + dash
	}
	if strings.TrimRightFunc(dash, unicode.IsSpace) == dash {
		dash += " "
	}
	return before + "{0}" + dash + "{1}" + after
}
