package numbers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// Units lists the simple units.
func Units() []string { return strings.Fields(cldr.Shared(cldr.Supplemental).Get("units")) }

// IsUnit reports whether name is a simple unit, or two joined by "-per-".
func IsUnit(name string) bool {
	units := Units()
	numerator, denominator, compound := strings.Cut(name, "-per-")
	return slices.Contains(units, numerator) && (!compound || slices.Contains(units, denominator))
}

// CurrencyDigits returns how many fraction digits a currency has.
func CurrencyDigits(code string) int {
	digits, _ := strconv.Atoi(cmp.Or(cldr.Shared(cldr.Supplemental).Get("currencyData/fractions", code, "_digits"), "2"))
	return digits
}

// currencySymbol returns "" if the locale has none.
func currencySymbol(locale cldr.Locale, code string, narrow bool) string {
	data := locale.Table(cldr.Currencies)
	if narrow {
		return cmp.Or(data.Get(code, "symbol-alt-narrow"), data.Get(code, "symbol"))
	}
	return data.Get(code, "symbol")
}

// measureAffixes names the unit or currency around a number of some plural category.
func (f *Format) measureAffixes(category string) affixes {
	if found, ok := f.measures[category]; ok {
		return found
	}

	var result affixes
	if f.options.Style == "currency" {
		data, code := f.locale.Table(cldr.Currencies), f.options.Currency
		name := cmp.Or(data.Get(code, "displayName-count-"+category), data.Get(code, "displayName-count-other"), data.Get(code, "displayName"), code)
		pattern := cmp.Or(f.system.pattern("currencyFormats", "unitPattern-count-"+category), f.system.pattern("currencyFormats", "unitPattern-count-other"))
		result = splitMeasure(strings.Replace(pattern, "{1}", name, 1), "currency")
	} else {
		result = splitMeasure(f.unitPattern(f.options.Unit, category), "unit")
	}
	f.measures[category] = result
	return result
}

// splitMeasure leaves the suffix nil if the words stand for the number too, as Arabic's duals do.
func splitMeasure(pattern, kind string) affixes {
	before, after, hasNumber := strings.Cut(pattern, "{0}")
	result := affixes{prefix: parts.List{}.AddTrimmed(kind, before)}
	if hasNumber {
		result.suffix = parts.List{}.AddTrimmed(kind, after)
	}
	return result
}

func (f *Format) unitPattern(unit, category string) string {
	data, width := f.locale.Table(cldr.Units), f.options.UnitDisplay
	if pattern := cmp.Or(data.Get(unit, width, category), data.Get(unit, width, Other)); pattern != "" {
		return pattern
	}
	numerator, denominator, compound := strings.Cut(unit, "-per-")
	if !compound {
		return cmp.Or(data.Get(unit, "short", category), data.Get(unit, "short", Other))
	}

	amount := f.unitPattern(numerator, category)
	if per := data.Get(denominator, width, "per"); per != "" {
		return parts.Fill(per, amount)
	}
	name := strings.Replace(f.unitPattern(denominator, "one"), "{0}", "", 1)
	return parts.Fill(data.Get("per", width), amount, strings.TrimFunc(name, unicode.IsSpace))
}
