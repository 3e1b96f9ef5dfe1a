package engine

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// builtins holds the objects that a realm started with, whatever scripts do to the globals.
type builtins struct {
	objectPrototype, arrayPrototype, functionPrototype, stringPrototype *goja.Object

	array, call, apply *goja.Object
	promise, eval      *goja.Object // Each is set when its global is first read.

	// These are Array[Symbol.species]'s getter, and the parts of an array's iteration.
	arraySpecies, arrayValues, arrayIterator, arrayNext *goja.Object

	arrayNames []unistring.String
}

func (r *Realm) findBuiltins() {
	functions := r.prototype("Function")
	r.builtins = builtins{
		objectPrototype:   r.prototype("Object"),
		arrayPrototype:    r.prototype("Array"),
		functionPrototype: functions,
		stringPrototype:   r.prototype("String"),
		call:              member(functions, "call"),
		apply:             member(functions, "apply"),
		array:             r.global("Array"),
		arrayNames:        sharedNames("length"),
	}

	// Reading a property of a built-in also puts it in the table, where we look later.
	b := &r.builtins
	b.array.GetSymbol(goja.SymSpecies)
	b.arrayPrototype.Get("constructor")
	b.arraySpecies = getterIn(ordinaryPart(b.array).symbolEntry(goja.SymSpecies))
	b.arrayValues = b.arrayPrototype.GetSymbol(goja.SymIterator).(*goja.Object)
	b.arrayIterator = invoke(behaviourOf(b.arrayValues).call, b.arrayPrototype).(*goja.Object).Prototype()
	b.arrayNext = member(b.arrayIterator, "next")
}

// isOrdinary reports whether an object's table has all the properties that scripts gave it.
func (r *Realm) isOrdinary(object *goja.Object) bool {
	return carrierOf(object) != nil || object == r.builtins.objectPrototype
}
