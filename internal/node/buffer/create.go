package buffer

import (
	"bytes"
	"fmt"
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/jsbind"
)

func (b *class) addStatics() {
	static := func(name string, length int, native jsbind.Native) { b.Method(b.constructor, name, length, native) }
	// Go zeroes all memory and allocates small blocks cheaply, so there is no pool.
	jsbind.Define(b.constructor, "poolSize", b.Int(8192))
	allocate := func(c jsbind.Call) jsbind.Value { return b.wrap(b.allocate(b.size(c.Argument(0)))) }

	static("from", 3, func(c jsbind.Call) jsbind.Value { return b.from(c.Argument(0), c.Argument(1), c.Argument(2)) })
	static("copyBytesFrom", 3, b.copyBytesFrom)
	static("of", 0, func(c jsbind.Call) jsbind.Value { return b.fromArrayLike(b.NewArray(c.Arguments...)) })
	static("alloc", 3, func(c jsbind.Call) jsbind.Value {
		data := b.allocate(b.size(c.Argument(0)))
		if !goja.IsUndefined(c.Argument(1)) && len(data) > 0 {
			b.fill(data, c.Argument(1), b.fillEncoding(c.Argument(1), c.Argument(2)))
		}
		return b.wrap(data)
	})
	static("allocUnsafe", 1, allocate)
	static("allocUnsafeSlow", 1, allocate)
	static("isBuffer", 1, func(c jsbind.Call) jsbind.Value { return b.Bool(b.isBuffer(c.Argument(0))) })
	static("compare", 2, func(c jsbind.Call) jsbind.Value {
		return b.Int(bytes.Compare(b.uint8s(c.Argument(0), "buf1"), b.uint8s(c.Argument(1), "buf2")))
	})
	static("isEncoding", 1, func(c jsbind.Call) jsbind.Value {
		_, ok := encoding.Parse(stringOr(c.Argument(0), ""))
		return b.Bool(ok)
	})
	static("concat", 2, b.concat)
	static("byteLength", 2, b.byteLength)
}

func (b *class) isBuffer(v jsbind.Value) bool {
	for object, _ := v.(*jsbind.Object); object != nil; {
		object = object.Prototype()
		if object == b.prototype {
			return true
		}
	}
	return false
}

func stringOr(v jsbind.Value, fallback string) string {
	if goja.IsString(v) {
		return v.String()
	}
	return fallback
}

func (b *class) size(v jsbind.Value) int {
	size := b.CheckNumber(v, "size")
	if !(size >= 0 && size <= maxLength) {
		panic(b.OutOfRange("size", fmt.Sprintf(">= 0 && <= %d", maxLength), v))
	}
	return int(size)
}

func (b *class) allocate(size int) []byte {
	if size > maxAllocation {
		panic(b.NewError("RangeError", "Array buffer allocation failed"))
	}
	b.Reserve(size)
	return make([]byte, size)
}

func (b *class) from(value, second, third jsbind.Value) *jsbind.Object {
	if text, ok := value.(goja.String); ok {
		e := encoding.UTF8
		if stringOr(second, "") != "" {
			e = CheckEncoding(b.Realm, second)
		}
		return b.wrap(e.Encode(text))
	}
	if object, ok := value.(*jsbind.Object); ok && !jsbind.IsFunction(object) {
		if buffer := b.fromObject(object, second, third); buffer != nil {
			return buffer
		}
	}
	panic(b.InvalidArgType("first argument", value, "string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"))
}

func (b *class) fromObject(object *jsbind.Object, second, third jsbind.Value) *jsbind.Object {
	if data, ok := jsbind.ArrayBufferBytes(object); ok {
		return b.fromArrayBuffer(object, len(data), second, third)
	}
	if data, ok := gojaabi.Uint8s(object); ok {
		return b.wrap(append([]byte{}, data...))
	}
	if valueOf, ok := jsbind.AsFunc(object.Get("valueOf")); ok {
		if inner := valueOf.Call(object); inner != object && (goja.IsString(inner) || brand.Of(inner) != brand.Primitive) {
			return b.fromValueOf(inner, second, third)
		}
	}
	if !jsbind.IsUndefined(object.Get("length")) || brand.Of(object.Get("buffer")) == brand.ArrayBuffer {
		return b.fromArrayLike(object)
	}
	if data := object.Get("data"); stringOr(object.Get("type"), "") == "Buffer" && jsbind.IsArray(data) {
		return b.fromArrayLike(data.(*jsbind.Object))
	}
	if toPrimitive, ok := jsbind.AsFunc(object.GetSymbol(goja.SymToPrimitive)); ok {
		if text := toPrimitive.Call(object, b.String("string")); goja.IsString(text) {
			return b.from(text, second, third)
		}
	}
	return nil
}

// fromValueOf is from for the result of a valueOf, which may have one in turn.
func (b *class) fromValueOf(value, second, third jsbind.Value) *jsbind.Object {
	const maxUnwraps = 1000
	b.unwraps++
	defer func() { b.unwraps-- }()
	if b.unwraps > maxUnwraps {
		panic(b.NewError("RangeError", "Maximum call stack size exceeded"))
	}
	return b.from(value, second, third)
}

func (b *class) fromArrayLike(object *jsbind.Object) *jsbind.Object {
	size := 0
	if length := object.Get("length"); goja.IsNumber(length) {
		size = max(int(length.ToInteger()), 0)
	}
	data := b.allocate(size)
	for i := range data {
		data[i] = byte(wrapInteger(jsbind.OrUndefined(object.GetIdx(int64(i))).ToFloat()))
	}
	return b.wrap(data)
}

// wrapInteger truncates n and keeps its low 53 bits, as storing it in an array does.
func wrapInteger(n float64) int64 {
	if math.Abs(n) < 1<<53 {
		return int64(n)
	}
	n = math.Mod(n, 1<<53)
	if math.IsNaN(n) {
		return 0
	}
	return int64(n)
}

func (b *class) fromArrayBuffer(memory *jsbind.Object, size int, offsetValue, lengthValue jsbind.Value) *jsbind.Object {
	offset := offsetValue.ToFloat()
	if math.IsNaN(offset) {
		offset = 0
	}
	room := float64(size) - offset
	if room < 0 {
		panic(b.outOfBounds("offset"))
	}
	if goja.IsUndefined(lengthValue) {
		return b.view(memory, b.Number(offset))
	}
	length := lengthValue.ToFloat()
	if length > room {
		panic(b.outOfBounds("length"))
	}
	return b.view(memory, b.Number(offset), b.Number(max(length, 0)))
}

func (b *class) copyBytesFrom(c jsbind.Call) jsbind.Value {
	view := c.Argument(0)
	if brand.Of(view) != brand.TypedArray {
		panic(b.InvalidArgType("view", view, "TypedArray"))
	}
	data, _ := b.Bytes(view)
	width := int(jsbind.Get(view, "BYTES_PER_ELEMENT").ToInteger())
	count := len(data) / width
	offset := min(b.optionalOffset(c.Argument(1), "offset", 0, maxLength), count)
	end := min(offset+b.optionalOffset(c.Argument(2), "length", count, maxLength), count)
	return b.wrap(append([]byte{}, data[offset*width:end*width]...))
}

func (b *class) concat(c jsbind.Call) jsbind.Value {
	list := b.CheckArray(c.Argument(0), "list")
	if len(list) == 0 {
		return b.wrap([]byte{})
	}
	size := b.optionalOffset(c.Argument(1), "length", -1, maxLength)
	parts, total := make([][]byte, len(list)), 0
	for i, item := range list {
		part, ok := gojaabi.Uint8s(item)
		if !ok {
			panic(b.InvalidArgType(fmt.Sprintf("list[%d]", i), item, "Buffer", "Uint8Array"))
		}
		parts[i] = part
		total += len(part)
	}
	if size < 0 && total <= maxAllocation {
		return b.wrap(bytes.Join(parts, nil)) // skips zeroing the new memory
	}
	if size < 0 {
		size = total
	}
	data, written := b.allocate(size), 0
	for _, part := range parts {
		written += copy(data[written:], part)
	}
	return b.wrap(data)
}

func (b *class) byteLength(c jsbind.Call) jsbind.Value {
	value := c.Argument(0)
	if text, ok := value.(goja.String); ok {
		e, _ := encoding.Parse(stringOr(c.Argument(1), "utf8"))
		return b.Int(e.ByteLength(text))
	}
	if data, ok := Memory(b.Realm, value); ok {
		return b.Int(len(data))
	}
	panic(b.InvalidArgType("string", value, "string", "Buffer", "ArrayBuffer"))
}
