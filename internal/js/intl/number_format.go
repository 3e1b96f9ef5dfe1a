package intl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gonode/gonode/jsbind"
)

type numberFormat struct {
	numberSymbols
	digits digitOptions

	style, notation, compactDisplay, signDisplay string
	grouping                                     string // "auto", "always", "min2" or "" for none

	currency, currencyLayout string
	accounting               bool
	unit, unitDisplay        string
}

func numberFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[numberFormat]{"NumberFormat", jsbind.Legacy, supportsNumbers, newNumberFormat})
	boundMethod(r, class, "format", 1, func(f *numberFormat, c jsbind.Call) jsbind.Value {
		return r.String(f.format(toDecimal(c.Argument(0))).String())
	})
	class.Method("formatToParts", 1, func(f *numberFormat, c jsbind.Call) jsbind.Value {
		return f.format(toDecimal(c.Argument(0))).array(r)
	})
	return class.Constructor
}

func newNumberFormat(o *options) *numberFormat {
	f := &numberFormat{}
	f.numberSymbols, _ = symbolsFor(o.locale)
	o.only("numberingSystem", "latn")
	f.style = o.choice("style", "decimal", "percent", "currency", "unit")
	f.notation = o.text("notation", "standard", "standard", "scientific", "engineering", "compact")

	minFraction, maxFraction := 0, 3
	switch f.style {
	case "percent":
		maxFraction = 0
	case "currency":
		if places := f.readCurrency(o); f.notation == "standard" {
			minFraction, maxFraction = places, places
		}
	case "unit":
		f.readUnit(o)
	}
	f.digits = readDigitOptions(o, minFraction, maxFraction, f.notation == "compact")
	f.readGrouping(o)

	o.report("notation", f.notation)
	if f.notation == "compact" {
		o.require(isAmericanEnglish(o.locale), "compact notation")
		f.compactDisplay = o.choice("compactDisplay", "short", "long")
	}
	f.signDisplay = o.choice("signDisplay", "auto", "never", "always", "exceptZero", "negative")
	f.digits.reportRounding(o)
	return f
}

func (f *numberFormat) readCurrency(o *options) (places int) {
	if _, given := o.get("currency"); !given {
		panic(o.realm.NewError("TypeError", "Currency code is required with currency style."))
	}
	code := strings.ToUpper(o.text("currency", ""))
	if len(code) != 3 || strings.ContainsFunc(code, func(char rune) bool { return char < 'A' || char > 'Z' }) {
		panic(o.rangeError("Invalid currency code : %s", o.text("currency", "")))
	}
	o.report("currency", code)

	display := o.choice("currencyDisplay", "symbol", "narrowSymbol", "code", "name")
	f.accounting = o.choice("currencySign", "standard", "accounting") == "accounting"
	f.currencyLayout = currencyLayout(o.locale)
	o.require(f.currencyLayout != "", "currencies")
	o.require(display != "name", "currency names")
	o.require(!f.accounting || languageOf(o.locale) == "en", "accounting")

	f.currency, places = currencySymbol(o.locale, code, display)
	return places
}

func (f *numberFormat) readUnit(o *options) {
	if f.unit = o.report("unit", o.text("unit", "")); f.unit == "" {
		panic(o.realm.NewError("TypeError", "Unit is required with unit style."))
	}
	f.unitDisplay = o.choice("unitDisplay", "short", "narrow", "long")
	_, known := unitNames(f.unit)
	o.require(known && isAmericanEnglish(o.locale), "unit '"+f.unit+"'")
}

func (f *numberFormat) readGrouping(o *options) {
	switch value, given := o.get("useGrouping"); {
	case !given && f.notation == "compact":
		f.grouping = "min2"
	case jsbind.IsTrue(value):
		f.grouping = "always"
	case !given || value.ToBoolean():
		f.grouping = o.text("useGrouping", "auto", "auto", "always", "min2")
	}
	o.reportValue("useGrouping", o.realm.Bool(false))
	o.report("useGrouping", f.grouping)

	switch f.grouping {
	case "always":
		f.minGrouping = 1
	case "min2":
		f.minGrouping = 2
	}
}

// exponent returns the power of ten that the notation takes out of a number.
func (f *numberFormat) exponent(number decimal) int {
	magnitude := number.point - 1
	switch {
	case number.digits == "":
		return 0
	case f.notation == "scientific":
		return magnitude
	case f.notation == "engineering":
		return magnitude - (magnitude%3+3)%3
	case f.notation == "compact":
		return min(max(magnitude/3*3, 0), 12)
	}
	return 0
}

func (f *numberFormat) format(number decimal) (p parts) {
	if f.style == "percent" {
		number = number.scaled(2)
	}

	// Rounding may reach the next power, as 999,999 does 1M.
	exponent := f.exponent(number)
	rounded, _, _ := f.digits.apply(number.scaled(-exponent))
	exponent = f.exponent(rounded.scaled(exponent))
	rounded, whole, fraction := f.digits.apply(number.scaled(-exponent))

	sign := f.sign(rounded)
	inParentheses := f.accounting && sign.kind == "minusSign"
	if inParentheses {
		sign = part{"literal", "("}
	}

	p.add(sign.kind, sign.text)
	f.addPrefix(&p)
	switch number.special {
	case "nan":
		p.add("nan", "NaN")
	case "infinity":
		p.add("infinity", "∞")
	default:
		f.addDigits(&p, whole, fraction)
		f.addExponent(&p, exponent)
	}
	f.addSuffix(&p, whole == "1" && fraction == "" && exponent == 0)
	if inParentheses {
		p.add("literal", ")")
	}
	return p
}

func (f *numberFormat) sign(number decimal) part {
	zero := number.digits == "" && number.special != "infinity"
	switch {
	case f.signDisplay == "never", zero && (f.signDisplay == "exceptZero" || f.signDisplay == "negative"):
	case number.negative:
		return part{"minusSign", f.minus}
	case f.signDisplay == "always" || f.signDisplay == "exceptZero":
		return part{"plusSign", "+"}
	}
	return part{}
}

func (f *numberFormat) addDigits(p *parts, whole, fraction string) {
	if f.grouping != "" && len(whole) >= 3+f.minGrouping {
		for len(whole) > 3 {
			size := (len(whole)-4)%f.secondGroup + 1
			p.add("integer", whole[:size])
			p.add("group", f.group)
			whole = whole[size:]
		}
	}
	p.add("integer", whole)
	if fraction != "" {
		p.add("decimal", f.point)
		p.add("fraction", fraction)
	}
}

func (f *numberFormat) addExponent(p *parts, exponent int) {
	switch {
	case f.notation == "standard":
	case f.notation != "compact":
		p.add("exponentSeparator", "E")
		if exponent < 0 {
			p.add("exponentMinusSign", f.minus)
		}
		p.add("exponentInteger", strconv.Itoa(max(exponent, -exponent)))
	case f.compactDisplay == "short":
		p.add("compact", [...]string{"", "K", "M", "B", "T"}[exponent/3])
	case exponent > 0:
		p.add("literal", " ")
		p.add("compact", [...]string{"", "thousand", "million", "billion", "trillion"}[exponent/3])
	}
}

func (f *numberFormat) addPrefix(p *parts) {
	if f.style == "percent" {
		p.add("percentSign", f.percent[0])
	} else if strings.HasPrefix(f.currencyLayout, "¤") {
		p.add("currency", f.currency)
		if last, _ := utf8.DecodeLastRuneInString(f.currency); unicode.IsLetter(last) || f.currencyLayout == "¤ #" {
			p.add("literal", noBreakSpace)
		}
	}
}

func (f *numberFormat) addSuffix(p *parts, singular bool) {
	addSpaced := func(kind, text string) {
		word := strings.TrimSpace(text)
		p.add("literal", strings.TrimSuffix(text, word))
		p.add(kind, word)
	}
	switch {
	case f.style == "percent":
		addSpaced("percentSign", f.percent[1])
	case f.style == "unit":
		addSpaced("unit", unitSuffix(f.unit, f.unitDisplay, singular))
	case f.currencyLayout == "# ¤":
		addSpaced("currency", noBreakSpace+f.currency)
	}
}
