package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// Properties is the body of a custom inspect method that shows its receiver as
// "Name { key: value }", for a class whose properties are accessors.
func Properties(r *jsbind.Realm, c jsbind.Call, name string, keys ...string) goja.Value {
	if c.Argument(0).ToFloat() < 0 {
		return r.String("[" + name + "]")
	}
	shown := r.NewObject()
	for _, key := range keys {
		jsbind.Define(shown, key, jsbind.Get(c.This, key))
	}
	options := Defaults(r)
	options.Merge(c.Argument(1))
	return r.String(strings.TrimPrefix(name+" "+With(r, shown, options), " "))
}
