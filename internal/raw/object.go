package raw

import (
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// IsOrdinary reports whether an object has no internal slots or exotic behaviour.
func IsOrdinary(object *goja.Object) bool {
	base := as[baseObject](object, known().ordinary)
	return base != nil && base.class == "Object"
}

// propertyOf returns the attributes of a stored value, or nil if it is plain data.
func (k *kinds) propertyOf(stored goja.Value) *valueProperty {
	if parts := partsOf(stored); parts.kind == k.property {
		return (*valueProperty)(parts.data)
	}
	return nil
}

// Keys is object.Keys: the enumerable own keys that are strings.
func Keys(object *goja.Object) []string {
	k := known()
	base := as[baseObject](object, k.ordinary)
	if base == nil {
		return object.Keys()
	}
	for _, name := range base.propNames[base.lastSortedPropLen:] {
		if name != "" && name[0] <= '9' { // goja moves indexes to the front only when asked for keys.
			return object.Keys()
		}
	}
	return k.namesOf(base, false)
}

// NamedKeys returns the string keys of an array or typed array that are not
// indexes, at a cost that does not depend on its length. They are the enumerable
// ones unless all is set.
func NamedKeys(array *goja.Object, all bool) []string {
	// Every kind of array starts with a baseObject.
	return known().namesOf((*baseObject)(headerOf(array).self.data), all)
}

func (k *kinds) namesOf(base *baseObject, all bool) (names []string) {
	for i, name := range base.propNames {
		if property := k.propertyOf(base.values[name]); all || property == nil || property.enumerable {
			if names == nil {
				names = make([]string, 0, len(base.propNames)-i)
			}
			names = append(names, name.String())
		}
	}
	return names
}

// Own returns a property of an ordinary object, or nil if there is none. The answer
// is not known for other objects, or for a property with special attributes.
func Own(object *goja.Object, name string) (value goja.Value, isKnown bool) {
	k := known()
	base := as[baseObject](object, k.ordinary)
	if base == nil || !isASCII(name) { // A Go string loses lone surrogates.
		return nil, false
	}
	if value = base.values[unistring.String(name)]; k.propertyOf(value) != nil {
		return nil, false
	}
	return value, true
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Fill defines an ordinary property for each name and value, and returns the object.
func Fill(object *goja.Object, names []string, values ...goja.Value) *goja.Object {
	base := as[baseObject](object, known().ordinary)
	if base == nil || !base.extensible || len(base.propNames) > 0 {
		for i, name := range names {
			if err := object.DefineDataProperty(name, values[i], goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE); err != nil {
				panic(err)
			}
		}
		return object
	}

	const smallMap = 8 // A Go map holds this many entries before it first grows.
	if len(names) > smallMap {
		base.values = make(map[unistring.String]goja.Value, len(names))
	}
	base.propNames = make([]unistring.String, 0, len(names))
	for i, name := range names {
		key := unistring.NewFromString(name)
		if base.values[key] = values[i]; len(base.values) > len(base.propNames) {
			base.propNames = append(base.propNames, key)
		}
	}
	return object
}

// Elements returns the storage of an array, if it has no holes and no element with
// special attributes. It is for reading, until any script runs.
func Elements(object *goja.Object) (elements []goja.Value, dense bool) {
	k := known()
	array := as[arrayObject](object, k.array)
	if array == nil || int(array.length) != len(array.values) {
		return nil, false
	}
	for _, element := range array.values {
		if element == nil || k.propertyOf(element) != nil {
			return nil, false
		}
	}
	return array.values, true
}

// Element returns one element of an array, or nil if it is not there as plain data.
func Element(object *goja.Object, index int) goja.Value {
	k := known()
	array := as[arrayObject](object, k.array)
	if array == nil || index < 0 || index >= len(array.values) || k.propertyOf(array.values[index]) != nil {
		return nil
	}
	return array.values[index]
}

// SetElements gives a new, empty array its elements, and returns it. The array owns
// the slice, in which nothing may be nil.
func SetElements(object *goja.Object, elements []goja.Value) *goja.Object {
	array := as[arrayObject](object, known().array)
	array.values, array.length, array.objCount = elements, uint32(len(elements)), len(elements)
	return object
}
