package intl

import (
	"math"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

type relativeTimeFormat struct {
	options *options
	style   string
	inWords bool
	number  *numberFormat
}

func relativeTimeFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[relativeTimeFormat]{"RelativeTimeFormat", jsbind.Modern, isAmericanEnglish, newRelativeTimeFormat})
	class.Method("format", 2, func(f *relativeTimeFormat, c jsbind.Call) jsbind.Value {
		p, _ := f.format(c)
		return r.String(p.String())
	})
	class.Method("formatToParts", 2, func(f *relativeTimeFormat, c jsbind.Call) jsbind.Value {
		p, unit := f.format(c)
		array := p.array(r)
		for i, item := range jsbind.Items(array) {
			if p[i].kind != "literal" {
				jsbind.Define(item.(*jsbind.Object), "unit", r.String(unit))
			}
		}
		return array
	})
	return class.Constructor
}

func newRelativeTimeFormat(o *options) *relativeTimeFormat {
	f := &relativeTimeFormat{options: o, style: o.choice("style", "long", "short", "narrow")}
	f.inWords = o.choice("numeric", "always", "auto") == "auto"
	o.only("numberingSystem", "latn")
	f.number = newNumberFormat(newOptions(o.realm, o.service, o.locale, jsbind.Undefined))
	return f
}

func (f *relativeTimeFormat) format(c jsbind.Call) (p parts, unit string) {
	value, unit := c.Argument(0).ToFloat(), strings.TrimSuffix(c.Argument(1).String(), "s")
	if math.IsNaN(value) || math.IsInf(value, 0) {
		panic(f.options.rangeError("Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()"))
	}
	// The short, short plural and narrow forms.
	names, known := map[string][3]string{
		"second": {"sec.", "sec.", "s"}, "minute": {"min.", "min.", "m"}, "hour": {"hr.", "hr.", "h"},
		"day": {"day", "days", "d"}, "week": {"wk.", "wk.", "w"}, "month": {"mo.", "mo.", "mo"},
		"quarter": {"qtr.", "qtrs.", "q"}, "year": {"yr.", "yr.", "y"},
	}[unit]
	if !known {
		panic(f.options.rangeError("Invalid unit argument for format() '%s'", c.Argument(1)))
	}
	if f.style == "long" {
		names = [3]string{unit, unit + "s"}
	}
	if phrase := relativePhrase(value, unit, names[0]); f.inWords && phrase != "" {
		return parts{{"literal", phrase}}, unit
	}

	number := f.number.format(toDecimal(f.options.realm.Number(math.Abs(value))))
	name := " " + names[1]
	if f.style == "narrow" {
		name = names[2]
	} else if number.String() == "1" {
		name = " " + names[0]
	}
	if math.Signbit(value) {
		return append(number, part{"literal", name + " ago"}), unit
	}
	return append(append(parts{{"literal", "in "}}, number...), part{"literal", name}), unit
}

// relativePhrase returns words such as "yesterday", or "" if there are none.
func relativePhrase(value float64, unit, name string) string {
	if value != -1 && value != 0 && value != 1 {
		return ""
	}
	phrases := [3]string{"last " + name, "this " + name, "next " + name}
	switch unit {
	case "second":
		phrases = [3]string{1: "now"}
	case "minute", "hour":
		phrases = [3]string{1: "this " + unit}
	case "day":
		phrases = [3]string{"yesterday", "today", "tomorrow"}
	}
	return phrases[int(value)+1]
}
