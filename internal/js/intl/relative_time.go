package intl

import (
	"math"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/internal/lib/i18n/phrases"
	"github.com/gonode/gonode/jsbind"
)

type relativeTimeFormat struct {
	*phrases.RelativeTimeFormat
	locale, system, style, numeric string
}

func relativeTimeFormatClass(r *jsbind.Realm) *jsbind.Object {
	isUnit := among("second", "minute", "hour", "day", "week", "month", "quarter", "year")
	class := newService(r, "RelativeTimeFormat", 0, jsbind.Strict, newRelativeTimeFormat)
	class.formatMethods("format", 2, func(f *relativeTimeFormat, c jsbind.Call) parts.List {
		amount, given := toNumber(c.Argument(0)), toString(r, c.Argument(1))
		if math.IsNaN(amount) || math.IsInf(amount, 0) {
			panic(rangeError(r, "Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()"))
		}
		unit := strings.TrimSuffix(given, "s")
		if !isUnit(unit) {
			panic(rangeError(r, "Invalid unit argument for Intl.RelativeTimeFormat.prototype.format() '%s'", given))
		}
		return f.Format(amount, unit)
	})
	return class.Constructor
}

func newRelativeTimeFormat(q *request) *relativeTimeFormat {
	q.chooseLocale()
	system := q.readNumberingSystem()
	style := q.choice("style", "long", widths...)
	numeric := q.choice("numeric", "always", "always", "auto")
	return &relativeTimeFormat{phrases.NewRelativeTimeFormat(q.locale, system, style, numeric == "auto"), q.localeName(), system, style, numeric}
}

func (f *relativeTimeFormat) report(out report) {
	out.text("locale", f.locale)
	out.text("style", f.style)
	out.text("numeric", f.numeric)
	out.text("numberingSystem", f.system)
}
