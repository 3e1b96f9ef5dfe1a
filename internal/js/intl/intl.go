// Package intl owns the Intl global and the toLocale methods of the built-in classes.
//
// It reads and reports options as ECMA-402 orders it. The packages in internal/lib/i18n do the formatting.
package intl

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/collation"
	"github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

// Global builds the Intl object.
func Global(r *jsbind.Realm) jsbind.Value {
	intl := r.NewObject()
	defineTag(r, intl, "Intl")
	defineMethod(r, intl, "getCanonicalLocales", 1, func(c jsbind.Call) jsbind.Value {
		return localeNames(r, requestedLocales(r, c.Argument(0)))
	})
	defineMethod(r, intl, "supportedValuesOf", 1, func(c jsbind.Call) jsbind.Value {
		return r.Strings(slices.Sorted(slices.Values(supportedValues(r, toString(r, c.Argument(0))))))
	})

	for _, member := range []struct {
		name  string
		build func(*jsbind.Realm) *jsbind.Object
	}{
		{"DateTimeFormat", dateTimeFormatClass},
		{"NumberFormat", numberFormatClass},
		{"Collator", collatorClass},
		{"PluralRules", pluralRulesClass},
		{"RelativeTimeFormat", relativeTimeFormatClass},
		{"ListFormat", listFormatClass},
		{"Locale", localeClass},
		{"DisplayNames", displayNamesClass},
		{"Segmenter", segmenterClass},
		{"DurationFormat", durationFormatClass},
	} {
		r.HiddenLazy(intl, member.name, func() jsbind.Value { return member.build(r) })
	}
	return intl
}

func supportedValues(r *jsbind.Realm, key string) []string {
	switch key {
	case "calendar":
		return dates.Calendars()
	case "collation":
		return collation.Collations("")
	case "currency":
		return namedCurrencies()
	case "numberingSystem":
		return numbers.Systems()
	case "timeZone":
		return dates.ZoneNames("")
	case "unit":
		return numbers.Units()
	}
	panic(rangeError(r, "Invalid key : %s", key))
}

func namedCurrencies() (codes []string) {
	english, _ := cldr.Lookup("en")
	for key := range english.Table(cldr.Currencies).Under("") {
		if code, named := strings.CutSuffix(key, "/displayName"); named {
			codes = append(codes, code)
		}
	}
	return codes
}

func defineMethod(r *jsbind.Realm, object *jsbind.Object, name string, length int, native jsbind.Native) {
	jsbind.DefineHidden(object, name, r.NewFunction(name, length, native))
}

func defineTag(r *jsbind.Realm, object *jsbind.Object, tag string) {
	r.Check(object.DefineDataPropertySymbol(goja.SymToStringTag, r.String(tag), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
