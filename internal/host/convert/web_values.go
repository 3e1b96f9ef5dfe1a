package convert

import (
	"net/http"
	"reflect"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// These classes have no properties to copy.

func tagOf(v jsbind.Value) string {
	if object, ok := v.(*jsbind.Object); ok {
		if tag := object.GetSymbol(goja.SymToStringTag); tag != nil && goja.IsString(tag) {
			return tag.String()
		}
	}
	return ""
}

func isURL(v jsbind.Value) bool { return tagOf(v) == "URL" }

// entriesAsObject gives the entries of a Map, Headers or URLSearchParams as properties, in the
// form that a Go map of type t wants. It leaves other objects as they are.
func (c *Converter) entriesAsObject(object *jsbind.Object, t reflect.Type) *jsbind.Object {
	r, tag := c.Realm, tagOf(object)
	listsEntries := tag == "Headers" || tag == "URLSearchParams"
	switch {
	case listsEntries && t.Elem().Kind() == reflect.Slice:
		lists := map[string][]jsbind.Value{}
		for _, entry := range jsbind.Items(r.Invoke(r.Intrinsic("Array"), "from", object).(*jsbind.Object)) {
			name := jsbind.Get(entry, "0").String()
			if t == reflect.TypeFor[http.Header]() {
				name = http.CanonicalHeaderKey(name)
			}
			lists[name] = append(lists[name], jsbind.Get(entry, "1"))
		}
		grouped := r.NewObject()
		for name, values := range lists {
			jsbind.Define(grouped, name, r.NewArray(values...))
		}
		return grouped
	case listsEntries || c.isInstance(object, "Map"):
		return r.Invoke(r.Intrinsic("Object"), "fromEntries", object).(*jsbind.Object)
	}
	return object
}
