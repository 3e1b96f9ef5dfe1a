package engine

import "github.com/dop251/goja"

// repairShift makes Array.prototype.shift take constant time on a dense array.
// goja moves every element through the generic property API.
func (r *Realm) repairShift() {
	r.wrap(r.prototype("Array"), "shift", func(call goja.FunctionCall, original native) goja.Value {
		array, ok := call.This.(*goja.Object)
		if !ok {
			return original(call)
		}
		elements, dense := r.private.denseElements(array)
		if !dense || len(elements) == 0 || elements[0] == nil || !r.private.canResize(array) {
			return original(call)
		}

		first := elements[0]
		elements[0] = nil
		if len(elements) == 1 {
			// Keep the slot, so that a queue of one does not allocate per item.
			r.private.setElements(array, elements[:0])
		} else {
			r.private.setElements(array, elements[1:])
		}
		return first
	})
}
