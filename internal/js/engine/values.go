package engine

import (
	"math"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// These make and read values without the type switch of goja's ToValue and Export.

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

// orderedTable is plainTable with the names in the order that scripts see.
func orderedTable(value goja.Value) (propertyTable, bool) {
	table, plain := plainTable(value)
	if plain && slices.ContainsFunc(*table.names, startsWithDigit) {
		ordinaryPart(value.(*goja.Object)).hasIndexes()
	}
	return table, plain
}

func startsWithDigit(name unistring.String) bool { return name != "" && isDigit(name[0]) }

// lengthOf takes any sort of array.
func lengthOf(array *goja.Object) int64 {
	if dense := arrayOf(array); dense != nil {
		return int64(dense.size())
	}
	return property(array, "length").ToInteger()
}

// elementOf gives nil for a hole.
func elementOf(object *goja.Object, index int64) goja.Value {
	if array := arrayOf(object); array != nil {
		if element := array.element(index); element != nil {
			return *element
		}
	}
	return object.GetIdx(index)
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

func isString(value goja.Value) bool { return kindOf(value) == kinds.ascii || goja.IsString(value) }

// InheritsFrom reports whether prototype is in the chain of an object, which may be nil.
func InheritsFrom(object, prototype *goja.Object) bool {
	for object != nil {
		if object = object.Prototype(); object == prototype {
			return true
		}
	}
	return false
}

// IsProxy reports whether an object is a proxy, revoked or not.
func IsProxy(object *goja.Object) bool {
	return carrierOf(object) == nil && object.ExportType() == reflect.TypeFor[goja.Proxy]()
}

// isScriptFunction reports whether a function is one of the usual kinds that scripts write.
func isScriptFunction(function *goja.Object) bool {
	kind := implementationOf(function).kind
	return kind == kinds.arrow || kind == kinds.function || kind == kinds.method
}
