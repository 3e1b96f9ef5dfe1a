package intl

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/jsbind"
)

type pluralRules struct {
	locale language.Tag
	rules  *plural.Rules
	digits digitOptions
}

func pluralRulesClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[pluralRules]{"PluralRules", jsbind.Modern, anyLocale, newPluralRules})
	class.Method("select", 1, func(p *pluralRules, c jsbind.Call) jsbind.Value {
		number := toDecimal(c.Argument(0).ToNumber())
		if number.special != "" {
			return r.String("other")
		}
		_, whole, fraction := p.digits.apply(number)
		return r.String(p.category(whole, fraction))
	})
	return class.Constructor
}

func newPluralRules(o *options) *pluralRules {
	p := &pluralRules{locale: o.locale, rules: plural.Cardinal}
	if o.choice("type", "cardinal", "ordinal") == "ordinal" {
		p.rules = plural.Ordinal
	}
	p.digits = readDigitOptions(o, 0, 3, false)

	// x/text does not list a locale's categories, but small numbers reach them all.
	reached := map[string]bool{p.category("1", "5"): true}
	for n := range 120 {
		reached[p.category(strconv.Itoa(n), "")] = true
	}
	categories := slices.DeleteFunc(strings.Fields("zero one two few many other"), func(name string) bool { return !reached[name] })
	o.reportValue("pluralCategories", o.realm.Strings(categories))
	p.digits.reportRounding(o)
	return p
}

func (p *pluralRules) category(whole, fraction string) string {
	digits := []byte(whole + fraction)
	for i := range digits {
		digits[i] -= '0'
	}
	switch p.rules.MatchDigits(p.locale, digits, len(whole), len(fraction)) {
	case plural.Zero:
		return "zero"
	case plural.One:
		return "one"
	case plural.Two:
		return "two"
	case plural.Few:
		return "few"
	case plural.Many:
		return "many"
	}
	return "other"
}
