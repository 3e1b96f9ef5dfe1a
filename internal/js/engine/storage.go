package engine

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// These let bindings read and fill the storage of objects and arrays in one step. goja's
// API does it one item at a time, through descriptors, at several times the cost.

// IsPlain reports whether an object has no internal slots or exotic behaviour.
func IsPlain(object *goja.Object) bool {
	self := objectOfKind[ordinaryObject](object, kinds.plain)
	return self != nil && self.class == plainClass
}

// Keys is object.Keys: the enumerable own keys that are strings.
func Keys(object *goja.Object) []string {
	if table, plain := orderedTable(object); plain {
		return table.keys(false)
	}
	return object.Keys()
}

// NamedKeys returns the string keys of an array or typed array that are not
// indexes, at a cost that does not depend on its length. They are the enumerable
// ones unless all is set.
func NamedKeys(array *goja.Object, all bool) []string { return ordinaryPart(array).table().keys(all) }

func (t propertyTable) keys(all bool) (keys []string) {
	for i, name := range *t.names {
		if all || isEnumerable(t.entries[name]) {
			if keys == nil {
				keys = make([]string, 0, len(*t.names)-i)
			}
			keys = append(keys, name.String())
		}
	}
	return keys
}

// Own returns a property of a plain object, or nil if there is none. The answer
// is not known for other objects, or for a property with special attributes.
func Own(object *goja.Object, name string) (value goja.Value, isKnown bool) {
	table, plain := plainTable(object)
	if !plain || unistring.Scan(name) != nil { // A Go string loses lone surrogates.
		return nil, false
	}
	if value = table.entries[unistring.String(name)]; descriptorOf(value) != nil {
		return nil, false
	}
	return value, true
}

// Fill defines an ordinary property for each name and value, and returns the object.
func Fill(object *goja.Object, names []string, values ...goja.Value) *goja.Object {
	self := objectOfKind[ordinaryObject](object, kinds.plain)
	if self == nil || !self.extensible || len(self.propNames) > 0 {
		for i, name := range names {
			throwIf(object.DefineDataProperty(name, values[i], goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
		return object
	}

	const smallMap = 8 // A Go map holds this many entries before it first grows.
	if len(names) > smallMap {
		self.values = make(map[unistring.String]goja.Value, len(names))
	}
	self.propNames = make([]unistring.String, 0, len(names))
	for i, name := range names {
		key := unistring.NewFromString(name)
		if self.values[key] = values[i]; len(self.values) > len(self.propNames) {
			self.propNames = append(self.propNames, key)
		}
	}
	return object
}

// IteratorResult makes what an iterator's next method returns.
func IteratorResult(vm *goja.Runtime, value goja.Value, done bool) *goja.Object {
	return Fill(vm.NewObject(), []string{"value", "done"}, value, booleanValue(done))
}

// Elements returns the storage of an array, if it has no holes and no element with
// special attributes. It is for reading, until any script runs.
func Elements(object *goja.Object) (elements []goja.Value, dense bool) {
	if elements, dense = arrayOf(object).denseElements(); !dense || slices.Contains(elements, nil) {
		return nil, false
	}
	return elements, true
}

// Element returns one element of an array, or nil if it is not there as plain data.
func Element(object *goja.Object, index int) goja.Value {
	if array := arrayOf(object); array != nil {
		if element := array.element(int64(index)); element != nil {
			return *element
		}
	}
	return nil
}

// SetElements gives a new, empty array its elements, and returns it. The array owns
// the slice, in which nothing may be nil.
func SetElements(array *goja.Object, elements []goja.Value) *goja.Object {
	arrayOf(array).setElements(elements)
	return array
}
