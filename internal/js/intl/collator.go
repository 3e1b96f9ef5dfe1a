package intl

import (
	"cmp"

	"github.com/gonode/gonode/internal/lib/i18n/collation"
	"github.com/gonode/gonode/jsbind"
)

type collator struct {
	*collation.Collator
	locale  string
	options collation.Options
	bound   jsbind.Value
}

func collatorClass(r *jsbind.Realm) *jsbind.Object {
	class := newService(r, "Collator", 0, jsbind.Legacy, newCollator)
	class.boundMethod("compare", 2, func(self *collator) *jsbind.Value { return &self.bound }, func(self *collator, c jsbind.Call) jsbind.Value {
		return r.Int(self.Compare(toString(r, c.Argument(0)), toString(r, c.Argument(1))))
	})
	return class.Constructor
}

func newCollator(q *request) *collator {
	q.coerce()
	usage := q.choice("usage", "sort", "sort", "search")
	q.chooseLocale()
	o := collation.DefaultOptions(q.locale)
	o.Usage = usage

	order := q.resolve("co", q.keywordValue("collation", "co"), func(name string) bool {
		if collation.IsMissing(q.locale.Language, name) {
			panic(q.noData("collation " + name + " in locale " + q.locale.Name))
		}
		return usage == "sort" && among(collation.Collations(q.locale.Language)...)(name)
	})
	o.Collation = cmp.Or(order, o.Collation)
	o.Numeric = q.resolve("kn", q.flag("numeric"), among("true", "false")) == "true"
	cases := []string{"upper", "lower", "false"}
	o.CaseFirst = cmp.Or(q.resolve("kf", q.choice("caseFirst", "", cases...), among(cases...)), o.CaseFirst)
	o.Sensitivity = q.choice("sensitivity", o.Sensitivity, "base", "accent", "case", "variant")
	if ignore := q.flag("ignorePunctuation"); ignore != "" {
		o.IgnorePunctuation = ignore == "true"
	}
	return &collator{Collator: cachedFormat(&cachesOf(q.realm).collators, q.locale, o, collation.New), locale: q.localeName(), options: o}
}

func (c *collator) report(out report) {
	out.text("locale", c.locale)
	out.text("usage", c.options.Usage)
	out.text("sensitivity", c.options.Sensitivity)
	out.flag("ignorePunctuation", c.options.IgnorePunctuation)
	out.text("collation", c.options.Collation)
	out.flag("numeric", c.options.Numeric)
	out.text("caseFirst", c.options.CaseFirst)
}
