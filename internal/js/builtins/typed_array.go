package builtins

import "github.com/gonode/gonode/internal/js/gojaabi"

// integerSizes holds the size of an element, for the typed arrays of integers.
var integerSizes = map[string]int{
	"Int8Array": 1, "Uint8Array": 1, "Uint8ClampedArray": 1, "Int16Array": 2, "Uint16Array": 2,
	"Int32Array": 4, "Uint32Array": 4, "BigInt64Array": 8, "BigUint64Array": 8,
}

// setSameBits is a typed array's set from one of another class whose elements keep their bits.
// goja converts those one at a time, and Emscripten does all its I/O from Uint8Array to Int8Array.
func setSameBits(call Call) Value {
	to, from := gojaabi.TypedBytes(call.This), gojaabi.TypedBytes(call.Argument(0))
	const fewBytes = 16
	if len(from) < fewBytes || gojaabi.SameElements(call.This, call.Argument(0)) {
		return nil
	}
	_, toClass := gojaabi.ElementKindOf(call.This)
	_, fromClass := gojaabi.ElementKindOf(call.Argument(0))
	size := integerSizes[toClass]
	if size == 0 || size != integerSizes[fromClass] || toClass == "Uint8ClampedArray" && fromClass == "Int8Array" {
		return nil
	}
	offset, isInteger := gojaabi.AsInteger(call.Argument(1))
	if !isInteger {
		if !gojaabi.IsUndefined(call.Argument(1)) {
			return nil
		}
		offset = 0
	}
	if offset < 0 || offset > int64((len(to)-len(from))/size) {
		return nil
	}
	copy(to[int(offset)*size:], from)
	return gojaabi.Undefined
}
