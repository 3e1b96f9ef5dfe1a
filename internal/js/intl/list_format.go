package intl

import (
	"github.com/dop251/goja"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/jsbind"
)

// A listFormat holds what goes between the items of a pair, before the last of a
// longer list, and elsewhere.
type listFormat struct {
	pair, last, middle string
}

func listFormatClass(r *jsbind.Realm) *jsbind.Object {
	supports := func(tag language.Tag) bool { return isAmericanEnglish(tag) || baseName(tag) == "en-GB" }
	class := newClass(r, service[listFormat]{"ListFormat", jsbind.Modern, supports, newListFormat})
	class.Method("format", 1, func(f *listFormat, c jsbind.Call) jsbind.Value {
		return r.String(f.format(r, c.Argument(0)).String())
	})
	class.Method("formatToParts", 1, func(f *listFormat, c jsbind.Call) jsbind.Value {
		return f.format(r, c.Argument(0)).array(r)
	})
	return class.Constructor
}

func newListFormat(o *options) *listFormat {
	kind := o.choice("type", "conjunction", "disjunction", "unit")
	style := o.choice("style", "long", "short", "narrow")
	american := isAmericanEnglish(o.locale)

	word := " and "
	switch {
	case kind == "unit" && style == "narrow":
		return &listFormat{" ", " ", " "}
	case kind == "disjunction":
		word = " or "
	case kind == "unit" || style == "narrow":
		return &listFormat{", ", ", ", ", "}
	case style == "short" && american:
		word = " & "
	}
	if american {
		return &listFormat{word, "," + word, ", "}
	}
	return &listFormat{word, word, ", "}
}

func (f *listFormat) format(r *jsbind.Realm, list jsbind.Value) (p parts) {
	var items []string
	if !jsbind.IsUndefined(list) {
		r.VM.ForOf(list, func(item jsbind.Value) bool {
			if !goja.IsString(item) {
				panic(r.NewError("TypeError", "Iterable yielded "+item.String()+" which is not a string"))
			}
			items = append(items, item.String())
			return true
		})
	}

	for i, item := range items {
		switch {
		case i == 0:
		case len(items) == 2:
			p.add("literal", f.pair)
		case i == len(items)-1:
			p.add("literal", f.last)
		default:
			p.add("literal", f.middle)
		}
		p = append(p, part{"element", item})
	}
	return p
}
