package engine

import (
	"github.com/dop251/goja"
)

// newArray makes an array that takes over elements, which has no holes.
func (r *Realm) newArray(elements []goja.Value) *goja.Object {
	object, a := allocate[arrayObject](r, kinds.array, "Array", r.builtins.arrayPrototype, r.builtins.arrayNames)
	a.lengthProp.writable = true
	a.ordinaryObject.values["length"] = a.lengthProp.entry()
	a.setElements(elements)
	return object
}

// newArrayWithHoles is newArray for elements of which some may be nil.
func (r *Realm) newArrayWithHoles(elements []goja.Value) *goja.Object {
	object := r.newArray(elements)
	for _, element := range elements {
		if element == nil {
			arrayOf(object).objCount--
		}
	}
	return object
}

// inheritsOnlyFrom reports whether an array has that prototype, and nothing but elements of its own.
func (a *arrayObject) inheritsOnlyFrom(prototype *goja.Object) bool {
	return a.prototype == prototype && len(a.propNames) == 1 && !a.hasSymbols()
}

func (a *arrayObject) size() int { return int(a.length) }

// element returns the place of an element that is plain data, or nil.
func (a *arrayObject) element(index int64) *goja.Value {
	if uint64(index) < uint64(len(a.values)) && a.values[index] != nil && a.propValueCount == 0 {
		return &a.values[index]
	}
	return nil
}

// denseElements returns the storage of an array that has no holes and no
// element with special attributes. a may be nil.
func (a *arrayObject) denseElements() (elements []goja.Value, dense bool) {
	if a == nil {
		return nil, false
	}
	return a.values, a.propValueCount == 0 && a.size() == len(a.values) && a.objCount == len(a.values)
}

func (a *arrayObject) canResize() bool { return a.extensible && a.lengthProp.writable }

// setElements replaces the storage of a dense array.
func (a *arrayObject) setElements(elements []goja.Value) {
	a.values, a.length, a.objCount = elements, uint32(len(elements)), len(elements)
}
