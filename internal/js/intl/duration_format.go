package intl

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/internal/lib/i18n/phrases"
	"github.com/gonode/gonode/jsbind"
)

type durationFormat struct {
	phrases.DurationFormat
	locale string
}

func durationFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newService(r, "DurationFormat", 0, jsbind.Strict, newDurationFormat)
	class.formatMethods("format", 1, func(f *durationFormat, c jsbind.Call) parts.List { return f.Format(toDuration(r, c.Argument(0))) })
	return class.Constructor
}

func newDurationFormat(q *request) *durationFormat {
	q.requireObject()
	q.chooseLocale()
	f := &durationFormat{}
	f.Locale, f.System = q.locale, q.readNumberingSystem()
	f.Style = q.choice("style", "short", "long", "short", "narrow", "digital")
	var previous phrases.UnitStyle
	for unit := range f.Units {
		previous = q.readUnitStyle(unit, f.Style, previous)
		f.Units[unit] = previous
	}
	f.FractionalDigits = q.integer("fractionalDigits", 0, 9, absent)
	f.locale = q.localeName()
	return f
}

// readUnitStyle reads the options of one unit. Once a unit is numeric, all smaller ones must be.
func (o *options) readUnitStyle(unit int, base string, previous phrases.UnitStyle) phrases.UnitStyle {
	name := phrases.DurationUnits[unit] + "s"
	onClock := phrases.Hours <= unit && unit <= phrases.Seconds
	afterNumber := previous.IsNumeric() || previous.Style == "fractional"
	choices := slices.Clone(widths)
	if unit >= phrases.Hours {
		choices = append(choices, "numeric")
	}
	if onClock {
		choices = append(choices, "2-digit")
	}

	style, display := o.choice(name, "", choices...), "auto"
	switch {
	case style != "":
		display = "always"
	case base == "digital" && unit < phrases.Hours:
		style = "short"
	case base == "digital" || afterNumber:
		style, display = "numeric", "always"
	default:
		style = base
	}
	if style == "numeric" && unit > phrases.Seconds {
		style, display = "fractional", "auto"
	}

	result := phrases.UnitStyle{Style: style, Always: o.choice(name+"Display", display, "auto", "always") == "always"}
	if style == "fractional" && result.Always || afterNumber && slices.Contains(widths, style) {
		panic(rangeError(o.realm, "Invalid %s : %s", name, style))
	}
	if afterNumber && onClock {
		result.Style = "2-digit"
	}
	return result
}

func toDuration(r *jsbind.Realm, value jsbind.Value) (d phrases.Duration) {
	if goja.IsString(value) {
		panic(rangeError(r, "Invalid duration : %s", value))
	}
	if !objects.IsObject(value) {
		panic(typeError(r, "Invalid duration : %s", objects.Describe(value)))
	}

	empty := true
	for _, name := range slices.Sorted(slices.Values(phrases.DurationUnits[:])) {
		given := jsbind.Get(value, name+"s")
		if jsbind.IsUndefined(given) {
			continue
		}
		amount := toNumber(given)
		if amount != math.Trunc(amount) || math.IsInf(amount, 0) {
			panic(rangeError(r, "Invalid %ss : %v", name, amount))
		}
		d[slices.Index(phrases.DurationUnits[:], name)] = amount
		empty = false
	}
	if empty {
		panic(typeError(r, "Invalid duration : it has none of the units"))
	}
	if !isValidDuration(d) {
		panic(rangeError(r, "Invalid duration : it is too long, or its signs differ"))
	}
	return d
}

func isValidDuration(d phrases.Duration) bool {
	calendar := d[:phrases.Days]
	if slices.Min(d[:]) < 0 && slices.Max(d[:]) > 0 || max(slices.Max(calendar), -slices.Min(calendar)) >= 1<<32 {
		return false
	}
	seconds := d.Nanoseconds(phrases.Seconds)
	seconds.Quo(seconds, big.NewInt(1e9))
	rounded, _ := seconds.Float64()
	return math.Abs(d[phrases.Days]*86400+d[phrases.Hours]*3600+d[phrases.Minutes]*60+rounded) < 1<<53
}

func (f *durationFormat) report(out report) {
	out.text("locale", f.locale)
	out.text("numberingSystem", f.System)
	out.text("style", f.Style)
	for unit, style := range f.Units {
		name, display := phrases.DurationUnits[unit]+"s", "auto"
		if style.Always {
			display = "always"
		}
		out.text(name, strings.Replace(style.Style, "fractional", "numeric", 1))
		out.text(name+"Display", display)
	}
	if f.FractionalDigits != absent {
		out.integer("fractionalDigits", f.FractionalDigits)
	}
}
