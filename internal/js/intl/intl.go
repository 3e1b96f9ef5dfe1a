// Package intl owns the Intl global and the toLocale methods of the built-in
// classes.
//
// Collation, plural rules and number symbols come from golang.org/x/text. Words
// and patterns, which it lacks, are written here for English and a few other
// locales. A constructor falls back to en-US for a locale that it has no data for,
// and says so in resolvedOptions. A toLocale method cannot say so, and throws.
package intl

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/jsbind"
)

// Global builds the Intl object.
func Global(r *jsbind.Realm) jsbind.Value {
	intl := r.NewObject()
	jsbind.DefineSymbol(intl, goja.SymToStringTag, r.String("Intl"))
	jsbind.DefineHidden(intl, "getCanonicalLocales", r.NewFunction("getCanonicalLocales", 1, func(c jsbind.Call) jsbind.Value {
		return localeNames(r, requestedLocales(r, c.Argument(0)))
	}))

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
		{"Segmenter", segmenterClass},
	} {
		r.HiddenLazy(intl, member.name, func() jsbind.Value { return member.build(r) })
	}
	return intl
}

// A service describes one of Intl's formatters.
type service[T any] struct {
	name     string
	style    jsbind.Style
	supports func(language.Tag) bool
	create   func(*options) *T
}

// newClass makes a formatter's class, with the members that all of them have.
func newClass[T any](r *jsbind.Realm, s service[T]) *jsbind.Class[T] {
	class := jsbind.NewClass[T](r, jsbind.ClassSpec{Name: s.name, Style: s.style, Init: func(this *jsbind.Object, c jsbind.Call) {
		locale, _ := chooseLocale(requestedLocales(r, c.Argument(0)), s.supports)
		o := newOptions(r, s.name, locale, c.Argument(1))
		jsbind.Attach(this, s.create(o), o)
	}})
	jsbind.DefineSymbol(class.Prototype, goja.SymToStringTag, r.String("Intl."+s.name))

	class.Method("resolvedOptions", 0, func(_ *T, c jsbind.Call) jsbind.Value {
		return r.Invoke(r.Intrinsic("Object"), "assign", r.NewObject(), jsbind.StateOf[options](c.This).resolved)
	})
	jsbind.DefineHidden(class.Constructor, "supportedLocalesOf", r.NewFunction("supportedLocalesOf", 1, func(c jsbind.Call) jsbind.Value {
		return localeNames(r, slices.DeleteFunc(requestedLocales(r, c.Argument(0)), func(tag language.Tag) bool { return !s.supports(tag) }))
	}))
	return class
}

// boundMethod adds a method that works without its receiver, as in map(f.format).
func boundMethod[T any](r *jsbind.Realm, class *jsbind.Class[T], name string, length int, method func(*T, jsbind.Call) jsbind.Value) {
	class.Getter(name, func(self *T) jsbind.Value {
		return r.NewFunction("", length, func(c jsbind.Call) jsbind.Value { return method(self, c) })
	})
}

// A part is one piece of formatted text, as formatToParts gives it.
type part struct {
	kind, text string
}

type parts []part

// add appends a part unless it is empty, and joins adjacent literals.
func (p *parts) add(kind, text string) {
	if last := len(*p) - 1; kind == "literal" && last >= 0 && (*p)[last].kind == kind {
		(*p)[last].text += text
	} else if text != "" {
		*p = append(*p, part{kind, text})
	}
}

func (p parts) String() string {
	var text strings.Builder
	for _, part := range p {
		text.WriteString(part.text)
	}
	return text.String()
}

func (p parts) array(r *jsbind.Realm) *jsbind.Object {
	items := make([]jsbind.Value, len(p))
	for i, part := range p {
		item := r.NewObject()
		jsbind.Define(item, "type", r.String(part.kind))
		jsbind.Define(item, "value", r.String(part.text))
		items[i] = item
	}
	return r.NewArray(items...)
}
