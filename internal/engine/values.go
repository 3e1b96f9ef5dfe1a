package engine

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// These make and read values without the type switch of goja's ToValue and Export.

// builtins holds the objects that a realm started with, whatever scripts do to the globals.
type builtins struct {
	objectPrototype, arrayPrototype, functionPrototype, stringPrototype *goja.Object

	call, apply, promise *goja.Object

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
		promise:           r.global("Promise"),
		arrayNames:        sharedNames("length"),
	}
}

const maxExactInteger = 1 << 53

func integerOf(value goja.Value) (int64, bool) { return payloadOf[int64](value, kinds.integer) }

func numberOf(value goja.Value) (float64, bool) {
	if integer, ok := integerOf(value); ok {
		return float64(integer), true
	}
	return payloadOf[float64](value, kinds.float)
}

// integerValue takes an integer that a float64 holds exactly.
func integerValue(integer int64) goja.Value { return valueOfKind(kinds.integer, integer) }

// numberValue gives a whole number the form of an integer, as goja expects.
func numberValue(number float64) goja.Value {
	integer := int64(number)
	if float64(integer) == number && math.Abs(number) <= maxExactInteger && (integer != 0 || !math.Signbit(number)) {
		return integerValue(integer)
	}
	if math.IsNaN(number) {
		return goja.NaN()
	}
	return valueOfKind(kinds.float, number)
}

func booleanValue(truth bool) goja.Value { return valueOfKind(kinds.boolean, truth) }

func asciiOf(value goja.Value) (string, bool) { return payloadOf[string](value, kinds.ascii) }

func nameValue(name unistring.String) goja.Value {
	if units := name.AsUtf16(); units != nil {
		return goja.StringFromUTF16(units[1:])
	}
	return ASCII(string(name))
}

func isNullish(value goja.Value) bool {
	kind := kindOf(value)
	return kind == nil || kind == kinds.undefined || kind == kinds.null
}

func isTruthy(value goja.Value) bool {
	if truth, ok := payloadOf[bool](value, kinds.boolean); ok {
		return truth
	}
	return value.ToBoolean()
}

// arrayOf returns nil unless value is an array that keeps its elements in a slice.
func arrayOf(value goja.Value) *arrayObject { return objectOfKind[arrayObject](value, kinds.array) }

// plainTable returns the properties of an object that has no special behaviour.
func plainTable(value goja.Value) (propertyTable, bool) {
	if object := objectOfKind[ordinaryObject](value, kinds.plain); object != nil {
		return object.table(), true
	}
	return propertyTable{}, false
}

// newObject makes a plain object that has the given names. The caller must add an
// entry for each.
func (r *Realm) newObject(names []unistring.String) (*goja.Object, propertyTable) {
	object, self := allocate[ordinaryObject](r, kinds.plain, kinds.plainClass, r.builtins.objectPrototype, names)
	return object, self.table()
}

func isObject(value goja.Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}
