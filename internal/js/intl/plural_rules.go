package intl

import (
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

type pluralRules struct {
	*numbers.PluralRules
	locale, kind string
	digits       numbers.Digits
}

func pluralRulesClass(r *jsbind.Realm) *jsbind.Object {
	convert := func(value jsbind.Value) numbers.Decimal { return numbers.FromFloat(toNumber(value)) }
	class := newService(r, "PluralRules", 0, jsbind.Strict, newPluralRules)
	class.method("select", 1, func(p *pluralRules, c jsbind.Call) jsbind.Value {
		return r.String(p.Select(convert(c.Argument(0)), p.digits))
	})
	class.method("selectRange", 2, func(p *pluralRules, c jsbind.Call) jsbind.Value {
		start, end := numberRange(r, c, convert)
		return r.String(p.SelectRange(p.Select(start, p.digits), p.Select(end, p.digits)))
	})
	return class.Constructor
}

func newPluralRules(q *request) *pluralRules {
	q.chooseLocale()
	kind := q.choice("type", "cardinal", "cardinal", "ordinal")
	return &pluralRules{numbers.NewPluralRules(q.locale, kind), q.localeName(), kind, q.readDigits(0, 3, false)}
}

func (p *pluralRules) report(out report) {
	out.text("locale", p.locale)
	out.text("type", p.kind)
	out.digits(p.digits)
	out.value("pluralCategories", out.realm.Strings(p.Categories()))
	out.rounding(p.digits)
}
