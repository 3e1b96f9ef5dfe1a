package intl

import (
	"math"
	"math/big"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/jsbind"
)

type numberFormat struct {
	format  *numbers.Format
	locale  string
	options numbers.Options
	bound   jsbind.Value
}

func numberFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newService(r, "NumberFormat", 0, jsbind.Legacy, newNumberFormat)
	class.method("formatToParts", 1, func(f *numberFormat, c jsbind.Call) jsbind.Value {
		return partsArray(r, f.format.Format(toDecimal(c.Argument(0))))
	})
	class.boundMethod("format", 1, func(f *numberFormat) *jsbind.Value { return &f.bound }, func(f *numberFormat, c jsbind.Call) jsbind.Value {
		return r.String(f.format.Text(toDecimal(c.Argument(0))))
	})
	class.formatMethods("formatRange", 2, func(f *numberFormat, c jsbind.Call) parts.List {
		return f.format.FormatRange(numberRange(r, c, toDecimal))
	})
	return class.Constructor
}

func requireBothEnds(r *jsbind.Realm, c jsbind.Call) {
	for i, name := range []string{"start", "end"} {
		if jsbind.IsUndefined(c.Argument(i)) {
			panic(typeError(r, "Invalid %s : undefined", name))
		}
	}
}

func numberRange(r *jsbind.Realm, c jsbind.Call, convert func(jsbind.Value) numbers.Decimal) (start, end numbers.Decimal) {
	requireBothEnds(r, c)
	start, end = convert(c.Argument(0)), convert(c.Argument(1))
	switch {
	case start.IsNaN():
		panic(rangeError(r, "Invalid start : NaN"))
	case end.IsNaN():
		panic(rangeError(r, "Invalid end : NaN"))
	}
	return start, end
}

// toDecimal keeps every digit of a BigInt or a string.
func toDecimal(value jsbind.Value) numbers.Decimal {
	if object, ok := value.(*jsbind.Object); ok {
		value = objects.ToPrimitive(object, "number")
	}
	if goja.IsBigInt(value) {
		return numbers.Parse(value.String())
	}
	number := toNumber(value)
	if !goja.IsString(value) || number == 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return numbers.FromFloat(number)
	}

	text := strings.TrimFunc(value.String(), func(char rune) bool { return char <= ' ' || char > '~' })
	if strings.ContainsAny(text, "xXoObB") {
		if whole, ok := new(big.Int).SetString(text, 0); ok {
			text = whole.String()
		}
	}
	return numbers.Parse(text)
}

func newNumberFormat(q *request) *numberFormat {
	q.chooseLocale()
	o := numbers.Options{System: q.readNumberingSystem()}
	q.readMeasure(&o)
	o.Notation = q.choice("notation", "standard", "standard", "scientific", "engineering", "compact")
	compact := o.Notation == "compact"

	switch {
	case o.Style == "currency" && o.Notation == "standard":
		digits := numbers.CurrencyDigits(o.Currency)
		o.Digits = q.readDigits(digits, digits, compact)
	case o.Style == "percent":
		o.Digits = q.readDigits(0, 0, compact)
	default:
		o.Digits = q.readDigits(0, 3, compact)
	}

	display := q.choice("compactDisplay", "short", "short", "long")
	o.Grouping = "auto"
	if compact {
		o.CompactDisplay, o.Grouping = display, "min2"
	}
	o.Grouping = q.readGrouping(o.Grouping)
	o.SignDisplay = q.choice("signDisplay", "auto", "auto", "never", "always", "exceptZero", "negative")
	return &numberFormat{format: cachedFormat(&cachesOf(q.realm).numbers, q.locale, o, numbers.NewFormat), locale: q.localeName(), options: o}
}

// readMeasure reads the style, and checks the options of currencies and units whichever it is.
func (o *options) readMeasure(into *numbers.Options) {
	into.Style = o.choice("style", "decimal", "decimal", "percent", "currency", "unit")

	currency, given := o.text("currency")
	if !given && into.Style == "currency" {
		panic(typeError(o.realm, "Currency code is required with currency style."))
	}
	if given && !langtag.IsCurrency(currency) {
		panic(rangeError(o.realm, "Invalid currency code : %s", currency))
	}
	display := o.choice("currencyDisplay", "symbol", "code", "symbol", "narrowSymbol", "name")
	sign := o.choice("currencySign", "standard", "standard", "accounting")
	if into.Style == "currency" {
		into.Currency, into.CurrencyDisplay, into.CurrencySign = strings.ToUpper(currency), display, sign
	}

	unit, given := o.text("unit")
	if !given && into.Style == "unit" {
		panic(typeError(o.realm, "Unit is required with unit style."))
	}
	if given && !numbers.IsUnit(unit) {
		panic(rangeError(o.realm, "Invalid unit argument for Intl.NumberFormat() '%s'", unit))
	}
	display = o.choice("unitDisplay", "short", widths...)
	if into.Style == "unit" {
		into.Unit, into.UnitDisplay = unit, display
	}
}

func (o *options) readGrouping(fallback string) string {
	value, given := o.get("useGrouping")
	switch {
	case !given:
		return fallback
	case jsbind.IsTrue(value):
		return "always"
	case !value.ToBoolean():
		return ""
	}
	text := toString(o.realm, value)
	if text == "true" || text == "false" {
		return fallback
	}
	return o.oneOf("useGrouping", text, []string{"min2", "auto", "always"})
}

func (f *numberFormat) report(out report) {
	o := f.options
	out.text("locale", f.locale)
	out.text("numberingSystem", o.System)
	out.text("style", o.Style)
	out.text("currency", o.Currency)
	out.text("currencyDisplay", o.CurrencyDisplay)
	out.text("currencySign", o.CurrencySign)
	out.text("unit", o.Unit)
	out.text("unitDisplay", o.UnitDisplay)
	out.digits(o.Digits)
	if o.Grouping == "" {
		out.flag("useGrouping", false)
	}
	out.text("useGrouping", o.Grouping)
	out.text("notation", o.Notation)
	out.text("compactDisplay", o.CompactDisplay)
	out.text("signDisplay", o.SignDisplay)
	out.rounding(o.Digits)
}
