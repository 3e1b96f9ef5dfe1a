package platform

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/version"
	"github.com/gonode/gonode/jsbind"
)

// linked holds the built-ins that are large enough for a program to link only if it asks.
// It is written only while the program's packages are initialised.
var linked = map[string]jsbind.Module{}

// Link supplies one of those built-ins. Only an init function may call it.
func Link(name string, module jsbind.Module) { linked[name] = module }

// sqliteVersion is for process.versions, by which scripts tell whether there is a node:sqlite.
func sqliteVersion(r *jsbind.Realm) jsbind.Value {
	if linked["node:sqlite"] == nil {
		return jsbind.Undefined
	}
	return r.String(version.SQLite)
}

// extension returns the built-in that the package ext/folder links. Without
// that, it is a stand-in whose exports say how to get the real ones.
func extension(name, folder, exports string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value {
		if module := linked[name]; module != nil {
			return module(r)
		}
		standIn := r.NewObject()
		for export := range strings.FieldsSeq(exports) {
			jsbind.Define(standIn, export, r.VM.ToValue(func(goja.ConstructorCall) *jsbind.Object {
				panic(r.Error("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM",
					`%s is not linked into this program: add import _ "github.com/gonode/gonode/ext/%s" to its Go source`, name, folder))
			}))
		}
		return standIn
	}
}
