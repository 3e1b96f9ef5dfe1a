package buffer

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/jsbind"
)

// addByteMethods adds the methods that copy, compare and rearrange bytes.
func (b *class) addByteMethods() {
	for _, alias := range [...][2]string{{"parent", "buffer"}, {"offset", "byteOffset"}} {
		b.Accessor(b.prototype, alias[0], func(this jsbind.Value) jsbind.Value {
			if _, ok := b.Bytes(this); !ok {
				return jsbind.Undefined
			}
			return jsbind.Get(this, alias[1])
		}, nil)
	}
	b.Method(b.prototype, "copy", 4, b.copy)
	b.method("equals", 1, func(data []byte, c jsbind.Call) jsbind.Value {
		return b.Bool(bytes.Equal(data, b.uint8s(c.Argument(0), "otherBuffer")))
	})
	b.method("compare", 5, b.compare)
	b.method("fill", 4, b.fillRange)
	b.method("subarray", 2, b.subarray)
	b.method("slice", 2, b.subarray)
	for _, bits := range [...]int{16, 32, 64} {
		b.method(fmt.Sprint("swap", bits), 0, func(data []byte, c jsbind.Call) jsbind.Value {
			if len(data)%(bits/8) != 0 {
				panic(b.RangeError("ERR_INVALID_BUFFER_SIZE", "Buffer size must be a multiple of %d-bits", bits))
			}
			for word := range slices.Chunk(data, bits/8) {
				slices.Reverse(word)
			}
			return c.This
		})
	}
}

func (b *class) subarray(data []byte, c jsbind.Call) jsbind.Value {
	position := func(v jsbind.Value, fallback int) int {
		if goja.IsUndefined(v) {
			return fallback
		}
		n := int(v.ToInteger())
		if n < 0 {
			return max(n+len(data), 0)
		}
		return min(n, len(data))
	}
	start, end := position(c.Argument(0), 0), position(c.Argument(1), len(data))
	part := b.arrays.Slice(b.prototype, c.This.(*jsbind.Object), start, max(start, end))
	if part == nil {
		panic(b.NewError("TypeError", "Receiver must be a typed array whose ArrayBuffer is not detached"))
	}
	return part
}

func (b *class) copy(c jsbind.Call) jsbind.Value {
	memory := func(v jsbind.Value, name string) []byte {
		data, ok := b.Bytes(v)
		if !ok {
			panic(b.InvalidArgType(name, v, "Buffer", "Uint8Array"))
		}
		return data
	}
	position := func(v jsbind.Value, name string, fallback int) int {
		if goja.IsUndefined(v) {
			return fallback
		}
		n := math.Floor(v.ToFloat())
		if !(math.Abs(n) <= maxLength) {
			return 0
		}
		if n < 0 {
			panic(b.OutOfRange(name, ">= 0", b.Number(n)))
		}
		return int(n)
	}
	source, target := memory(c.This, "source"), memory(c.Argument(0), "target")
	targetStart := min(position(c.Argument(1), "targetStart", 0), len(target))
	start := position(c.Argument(2), "sourceStart", 0)
	if start > len(source) {
		panic(b.OutOfRange("sourceStart", fmt.Sprintf(">= 0 && <= %d", len(source)), b.Int(start)))
	}
	end := min(position(c.Argument(3), "sourceEnd", len(source)), len(source))
	return b.Int(copy(target[targetStart:], source[start:max(start, end)]))
}

func (b *class) compare(source []byte, c jsbind.Call) jsbind.Value {
	part := func(data []byte, name string, start, end jsbind.Value) []byte {
		from := b.optionalOffset(start, name+"Start", 0, maxLength)
		to := b.optionalOffset(end, name+"End", len(data), len(data))
		return data[min(from, to):to]
	}
	target := part(b.uint8s(c.Argument(0), "target"), "target", c.Argument(1), c.Argument(2))
	return b.Int(bytes.Compare(part(source, "source", c.Argument(3), c.Argument(4)), target))
}

// fillRange is buf.fill(value[, offset[, end]][, encoding]).
func (b *class) fillRange(data []byte, c jsbind.Call) jsbind.Value {
	value, offset, end, name := c.Argument(0), c.Argument(1), c.Argument(2), c.Argument(3)
	if goja.IsString(value) && (goja.IsUndefined(offset) || goja.IsString(offset)) {
		offset, name = jsbind.Undefined, offset
	} else if goja.IsString(value) && goja.IsString(end) {
		end, name = jsbind.Undefined, end
	}
	e := b.fillEncoding(value, name)
	if !goja.IsUndefined(offset) {
		from, to := b.CheckInt(offset, "offset", 0, maxLength), b.optionalOffset(end, "end", len(data), len(data))
		if from >= to {
			return c.This
		}
		data = data[from:to]
	}
	b.fill(data, value, e)
	return c.This
}

func (b *class) fillEncoding(value, name jsbind.Value) encoding.Encoding {
	if !goja.IsString(value) || jsbind.IsNullish(name) || b.CheckString(name, "encoding") == "" {
		return encoding.UTF8
	}
	return CheckEncoding(b.Realm, name)
}

// fill repeats a string, the bytes of a view, or a number over data.
func (b *class) fill(data []byte, value jsbind.Value, e encoding.Encoding) {
	pattern, isView := b.Bytes(value)
	if text, ok := value.(goja.String); ok && text.Length() > 0 {
		pattern = e.Encode(text)
	} else if !isView {
		pattern = []byte{byte(wrapInteger(value.ToFloat()))}
	}
	if len(pattern) == 0 && len(data) > 0 {
		panic(b.InvalidArgValue("value", value, "is invalid"))
	}
	for filled := copy(data, pattern); filled < len(data); filled *= 2 {
		copy(data[filled:], data[:filled])
	}
}
