// Package builtins adds the built-ins that goja lacks, and stands in for those of its own that
// are wrong or slow. Most are shortcuts for the plain case, which leave any other to goja.
package builtins

import (
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// Short names for what every file mentions.
type (
	// Value is any JavaScript value.
	Value = goja.Value
	// Call holds the receiver and arguments of a native function.
	Call = goja.FunctionCall
)

// A Realm is the built-ins of one runtime.
type Realm struct {
	*interpreter.Realm

	arrayClass  *objects.Object
	species     arraySpecies
	toStringTag objects.ReadCache
	joining     []*goja.Object // The arrays whose join is in progress.

	// disposal holds the classes of disposable_stack.js once it has run.
	disposal *goja.Object
}

// Init is for a runtime that has run nothing yet. A method costs little until it is first read.
func (r *Realm) Init(realm *interpreter.Realm) {
	r.Realm = realm
	r.replaceArrayMethods()
	r.replaceStringMethods()
	r.replaceObjectMethods()
	r.replaceFunctionMethods()
	r.replaceCollectionMethods()
	r.Global.Amend(objects.NameKey("Proxy"), r.replaceProxy)
	r.AmendTypedArrays(func(prototype *objects.Object) { prototype.Shortcut("set", setSameBits) })
	r.addMissingBuiltins()
}

// embedded compiles one of the package's own files on first use. Each is the
// body of a function with the given parameters.
func embedded(name string, body *string, parameters ...string) func() *interpreter.Template {
	return sync.OnceValue(func() *interpreter.Template {
		code := "(function (" + strings.Join(parameters, ", ") + ") {" + *body + "\n})"
		return interpreter.NewScript(goja.MustCompile("node:internal/"+name, code, true), nil)
	})
}

func (r *Realm) runEmbedded(script func() *interpreter.Template, args ...Value) Value {
	return objects.Invoke(r.Run(script()).(*goja.Object), gojaabi.Undefined, args...)
}

// position reads an optional index, which must lie between 0 and length.
// It reports whether value is one that needs no conversion.
func position(value Value, length, absent int) (int, bool) {
	index, ok := gojaabi.AsInteger(value)
	if !ok {
		return absent, gojaabi.IsUndefined(value)
	}
	return int(min(max(index, 0), int64(length))), true
}

// relativePosition is position for an index that may count from the end.
func relativePosition(value Value, length, absent int) (int, bool) {
	if index, ok := gojaabi.AsInteger(value); ok && index < 0 {
		return int(max(index+int64(length), 0)), true
	}
	return position(value, length, absent)
}

// argumentsFrom returns those from an index on.
func argumentsFrom(call Call, first int) []Value {
	return call.Arguments[min(first, len(call.Arguments)):]
}
