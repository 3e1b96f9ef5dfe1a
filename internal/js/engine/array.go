package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// goja changes the ends of an array through its generic property API, which makes
// shift move every element. And it miscounts the elements of an array that has
// shrunk, which then counts as having holes for ever. Dense arrays are handled here.

func (r *Realm) repairArrays() {
	arrays := r.builtins.arrayPrototype
	r.shortcut(arrays, "shift", shift)
	r.shortcut(arrays, "pop", pop)
	r.shortcut(arrays, "push", func(call goja.FunctionCall) goja.Value {
		if !r.appendElements(call.This, call.Arguments...) {
			return nil
		}
		return integerValue(int64(arrayOf(call.This).size()))
	})
	r.avoidStaleLength("copyWithin", 0, 3)
	r.avoidStaleLength("lastIndexOf", 1, 2)
}

// avoidStaleLength mends a method whose arguments from first up to end are indexes. It
// reads an array's storage up to the length that it had before those were converted,
// though a valueOf can shrink it. A proxy makes goja take the general path.
func (r *Realm) avoidStaleLength(method string, first, end int) {
	r.wrap(r.builtins.arrayPrototype, method, func(call goja.FunctionCall, original native) goja.Value {
		count := len(call.Arguments)
		if arrayOf(call.This) == nil || !slices.ContainsFunc(call.Arguments[min(first, count):min(end, count)], isObject) {
			return original(call)
		}
		proxy := r.vm.ToValue(r.vm.NewProxy(call.This.(*goja.Object), &goja.ProxyTrapConfig{}))
		if result := invoke(original, proxy, call.Arguments...); result != proxy {
			return result
		}
		return call.This
	})
}

// resizable returns value and its elements if it is a dense array that can change its length.
func resizable(value goja.Value) (*arrayObject, []goja.Value) {
	array := arrayOf(value)
	if elements, dense := array.denseElements(); dense && array.canResize() {
		return array, elements
	}
	return nil, nil
}

func shift(call goja.FunctionCall) goja.Value {
	array, elements := resizable(call.This)
	if len(elements) == 0 || elements[0] == nil {
		return nil
	}

	first := elements[0]
	elements[0] = nil
	if len(elements) == 1 {
		// Keep the slot, so that a queue of one does not allocate per item.
		array.setElements(elements[:0])
	} else {
		array.setElements(elements[1:])
	}
	return first
}

func pop(call goja.FunctionCall) goja.Value {
	array, elements := resizable(call.This)
	end := len(elements) - 1
	if end < 0 || elements[end] == nil {
		return nil
	}

	last := elements[end]
	elements[end] = nil
	array.setElements(elements[:end])
	return last
}

// truncate, appendElements and setElement report whether the case was plain enough for them.

func truncate(target, length goja.Value) bool {
	array, elements := resizable(target)
	size, ok := integerOf(length)
	if array == nil || !ok || size < 0 || size > int64(len(elements)) {
		return false
	}
	const smallCapacity = 1024
	clear(elements[size:])
	if elements = elements[:size]; cap(elements) > max(4*len(elements), smallCapacity) {
		elements = slices.Clone(elements)
	}
	array.setElements(elements)
	return true
}

func (r *Realm) appendElements(target goja.Value, values ...goja.Value) bool {
	const maxLength = 1 << 31

	array, elements := resizable(target)
	if array == nil || len(elements) > maxLength || r.inheritsIndexes(target.(*goja.Object)) {
		return false
	}
	for _, value := range values {
		elements = append(elements, orUndefined(value))
	}
	array.setElements(elements)
	return true
}

func (r *Realm) setElement(target goja.Value, index int64, value goja.Value) bool {
	array := arrayOf(target)
	if array == nil {
		return false
	}
	if element := array.element(index); element != nil {
		*element = value
		return true
	}
	return index == int64(array.size()) && r.appendElements(target, value)
}

// inheritsIndexes reports whether an array could inherit an element, such as a setter.
func (r *Realm) inheritsIndexes(array *goja.Object) bool {
	arrays, objects := r.builtins.arrayPrototype, r.builtins.objectPrototype
	return array.Prototype() != arrays || arrays.Prototype() != objects ||
		ordinaryPart(arrays).hasIndexes() || ordinaryPart(objects).hasIndexes()
}
