package intl

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/internal/lib/i18n/phrases"
	"github.com/gonode/gonode/jsbind"
)

type listFormat struct {
	*phrases.ListFormat
	locale, kind, style string
}

func listFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newService(r, "ListFormat", 0, jsbind.Strict, newListFormat)
	class.formatMethods("format", 1, func(f *listFormat, c jsbind.Call) parts.List {
		if jsbind.IsUndefined(c.Argument(0)) {
			return nil
		}
		var items []parts.List
		r.Engine.ForEach(c.Argument(0), func(item jsbind.Value) {
			if !goja.IsString(item) {
				panic(typeError(r, "Iterable yielded %s which is not a string", objects.Describe(item)))
			}
			items = append(items, parts.List{{Type: "element", Value: item.String()}})
		})
		return f.Format(items)
	})
	return class.Constructor
}

func newListFormat(q *request) *listFormat {
	q.requireObject()
	q.chooseLocale()
	kind := q.choice("type", "conjunction", "conjunction", "disjunction", "unit")
	style := q.choice("style", "long", widths...)
	return &listFormat{phrases.NewListFormat(q.locale, kind, style), q.localeName(), kind, style}
}

func (f *listFormat) report(out report) {
	out.text("locale", f.locale)
	out.text("type", f.kind)
	out.text("style", f.style)
}
