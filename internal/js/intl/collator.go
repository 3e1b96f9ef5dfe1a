package intl

import (
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"github.com/gonode/gonode/jsbind"
)

type collator struct {
	// letters ignores case. full does not, and is nil if case must not matter.
	letters, full     *collate.Collator
	upperFirst        bool
	ignoreAccents     bool
	ignorePunctuation bool
}

func collatorClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[collator]{"Collator", jsbind.Legacy, anyLocale, newCollator})
	boundMethod(r, class, "compare", 2, func(order *collator, c jsbind.Call) jsbind.Value {
		return r.Int(order.compare(c.Argument(0).String(), c.Argument(1).String()))
	})
	return class.Constructor
}

func newCollator(o *options) *collator {
	var settings []collate.Option
	o.choice("usage", "sort", "search")
	sensitivity := o.choice("sensitivity", "variant", "base", "accent", "case")
	c := &collator{ignorePunctuation: o.flag("ignorePunctuation")}
	o.only("collation", "default")

	if o.flag("numeric") || o.locale.TypeForKey("kn") == "true" {
		settings = append(settings, collate.Numeric)
		o.reportValue("numeric", o.realm.Bool(true))
	}
	if c.ignoreAccents = sensitivity == "base" || sensitivity == "case"; c.ignoreAccents {
		settings = append(settings, collate.IgnoreDiacritics)
	}
	c.letters = collate.New(o.locale, append(settings, collate.IgnoreCase, collate.IgnoreWidth)...)
	c.upperFirst = o.choice("caseFirst", "false", "upper", "lower") == "upper"
	if sensitivity == "variant" || sensitivity == "case" {
		c.full = collate.New(o.locale, settings...)
	}
	return c
}

func (c *collator) compare(a, b string) int {
	if c.ignorePunctuation {
		a, b = strings.Map(dropPunctuation, a), strings.Map(dropPunctuation, b)
	}
	if c.full != nil && !c.upperFirst && !c.ignoreAccents {
		return c.full.CompareString(a, b)
	}
	if order := c.letters.CompareString(a, b); order != 0 || c.full == nil {
		return order
	}

	// Only case can still tell them apart.
	if c.ignoreAccents {
		a, b = withoutAccents(a), withoutAccents(b)
	}
	if c.upperFirst {
		a, b = b, a
	}
	return c.full.CompareString(a, b)
}

func withoutAccents(text string) string {
	return runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(text))
}

func dropPunctuation(char rune) rune {
	if unicode.IsPunct(char) || unicode.IsSpace(char) {
		return -1
	}
	return char
}
