// Package unsupported stands in for the built-in modules that gonode lacks.
// Packages load more than they use, so these can be imported, and throw when called.
package unsupported

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// Module makes a module with the given functions and classes, separated by spaces.
func Module(name, exports string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value {
		object := r.NewObject()
		Add(r, object, name, exports)
		return object
	}
}

// Add gives a module functions and classes that throw.
func Add(r *jsbind.Realm, object *jsbind.Object, module, exports string) {
	for export := range strings.FieldsSeq(exports) {
		// A constructor, so that a package can extend it as it loads.
		function := r.VM.ToValue(func(goja.ConstructorCall) *jsbind.Object {
			panic(r.Unsupported(module + "." + export))
		}).(*jsbind.Object)
		r.Check(function.DefineDataProperty("name", r.String(export), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		jsbind.Define(object, export, function)
	}
}
