package objects

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// These let bindings read and fill objects and arrays in one step. goja's API does it one
// item at a time, through descriptors, at several times the cost.

// IsPlain reports whether an object has no internal slots or exotic behaviour.
func IsPlain(object *goja.Object) bool {
	isOrdinary := Plain(object) != nil || gojaabi.FamilyOf(object) == gojaabi.PlainFamily
	return isOrdinary && object.ClassName() == "Object"
}

// Keys is object.Keys: the enumerable own keys that are strings.
func Keys(object *goja.Object) []string {
	var room [fewKeys]Value
	if o := Of(object); o != nil {
		return toStrings(o.StringKeys(false, room[:0]))
	}
	return object.Keys()
}

// NamedKeys returns the string keys of an array or typed array that are not
// indexes, at a cost that does not depend on its length. They are the enumerable
// ones unless all is set.
func NamedKeys(array *goja.Object, all bool) []string {
	if keys, isTyped := gojaabi.NamedKeys(array, all); isTyped {
		return toStrings(keys)
	}
	if o := RealmOf(array).Adopt(array); o != nil {
		return toStrings(o.NamedKeys(all, nil))
	}
	isIndex := func(key Value) bool { return KeyOf(key).IsIndex() }
	return toStrings(slices.DeleteFunc(gojaabi.ImplementationOf(array).StringKeys(all, nil), isIndex))
}

func toStrings(keys []Value) []string {
	if len(keys) == 0 {
		return nil
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.String()
	}
	return names
}

// Own returns a property of a plain object, or nil if there is none. The answer
// is not known for other objects, or for a property with special attributes.
func Own(object *goja.Object, name string) (value Value, isKnown bool) {
	key := StringKey(name)
	if !IsPlain(object) || key.name.AsUtf16() != nil { // A Go string loses lone surrogates.
		return nil, false
	}
	value = key.Own(object)
	if gojaabi.IsDescriptor(value) {
		return nil, false
	}
	return value, true
}

// Fill defines an ordinary property for each name and value, and returns the object.
func Fill(object *goja.Object, names []string, values ...Value) *goja.Object {
	o := Plain(object)
	isNew := o != nil && o.shape == o.shape.realm.shapes.object
	if isNew {
		o.slots = slices.Grow(o.slots, len(names))
	}
	for i, name := range names {
		if isNew {
			o.Put(StringKey(name), values[i])
		} else {
			StringKey(name).Create(object, values[i])
		}
	}
	return object
}

// IteratorResult makes what an iterator's next method returns.
func (r *Realm) IteratorResult(value Value, done bool) *goja.Object {
	object, slots := r.NewLiteral(r.shapes.iteratorResult)
	slots[0], slots[1] = value, gojaabi.Boolean(done)
	return object
}

// ReadIteratorResult reads what an iterator's next method has returned. It leaves the value unread if that is done.
func (r *Realm) ReadIteratorResult(result Value) (value Value, done bool) {
	o := Plain(result)
	if o != nil && o.shape == r.shapes.iteratorResult && !gojaabi.IsDescriptor(o.slots[0]) && !gojaabi.IsDescriptor(o.slots[1]) {
		return o.slots[0], gojaabi.Truthy(o.slots[1])
	}
	checked := r.RequireIteratorResult(result)
	if gojaabi.Truthy(Property(checked, "done")) {
		return nil, true
	}
	return Property(checked, "value"), false
}

// Elements returns the storage of an array, if it has no holes and no element with
// special attributes. It is for reading, until any script runs.
func Elements(object *goja.Object) (elements []Value, dense bool) {
	array := ArrayOf(object)
	if array == nil && gojaabi.FamilyOf(object) == gojaabi.ArrayFamily {
		array = RealmOf(object).AdoptArray(object)
	}
	elements, dense = array.Storage()
	if !dense || slices.Contains(elements, nil) {
		return nil, false
	}
	return elements, true
}

// Element returns one element of an array, or nil if it is not there as plain data.
func Element(object *goja.Object, index int) Value {
	if array := ArrayOf(object); array != nil {
		return array.At(int64(index))
	}
	return nil
}

// SetElements gives a new, empty array of ours its elements. The array owns the slice.
func SetElements(array *goja.Object, elements []Value) {
	a := ArrayOf(array)
	a.dense, a.length = slices.Clip(elements), uint32(len(elements))
}
