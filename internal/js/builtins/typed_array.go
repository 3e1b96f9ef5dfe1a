package builtins

import "github.com/gonode/gonode/internal/js/gojaabi"

// setSameBits is a typed array's set from one of another class whose elements keep their bits.
// goja converts those one at a time, and Emscripten does all its I/O from Uint8Array to Int8Array.
func setSameBits(call Call) Value {
	to, from := gojaabi.TypedBytes(call.This), gojaabi.TypedBytes(call.Argument(0))
	const fewBytes = 16
	if len(from) < fewBytes || gojaabi.SameElements(call.This, call.Argument(0)) {
		return nil
	}
	toType, fromType := gojaabi.ElementsOf(call.This).Type, gojaabi.ElementsOf(call.Argument(0)).Type
	size := toType.Size()
	if size != fromType.Size() || toType.IsFloat() || fromType.IsFloat() || toType == gojaabi.Uint8Clamped && fromType == gojaabi.Int8 {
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
