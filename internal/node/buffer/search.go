package buffer

import (
	"bytes"
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/jsbind"
)

func (b *class) addSearchMethods() {
	b.method("indexOf", 3, func(data []byte, c jsbind.Call) jsbind.Value { return b.Int(b.search(data, c, true)) })
	b.method("lastIndexOf", 3, func(data []byte, c jsbind.Call) jsbind.Value { return b.Int(b.search(data, c, false)) })
	b.method("includes", 3, func(data []byte, c jsbind.Call) jsbind.Value { return b.Bool(b.search(data, c, true) >= 0) })
}

// search takes the arguments (value[, byteOffset][, encoding]).
func (b *class) search(data []byte, c jsbind.Call, forward bool) int {
	value, offsetValue, name := c.Argument(0), c.Argument(1), c.Argument(2)
	if goja.IsString(offsetValue) {
		offsetValue, name = jsbind.Undefined, offsetValue
	}
	offset := math.Trunc(offsetValue.ToFloat())
	if math.IsNaN(offset) && forward {
		offset = 0
	} else if math.IsNaN(offset) {
		offset = float64(len(data))
	} else if offset < 0 {
		offset += float64(len(data))
	}

	needle, unit := b.needle(value, name)
	start := int(min(max(offset, 0), float64(len(data))))
	switch {
	case len(needle) == 0:
		return start
	case len(needle) < unit, !forward && offset < 0:
		return -1
	}
	needle, start = needle[:len(needle)/unit*unit], start/unit*unit
	if forward {
		return indexFrom(data, needle, start, unit)
	}
	return lastIndexFrom(data, needle, start, unit)
}

// needle returns the bytes to look for, and the size of the units they align to.
func (b *class) needle(value, name jsbind.Value) (needle []byte, unit int) {
	if goja.IsNumber(value) {
		return []byte{byte(wrapInteger(value.ToFloat()))}, 1
	}
	e := encoding.UTF8
	if text, ok := value.(goja.String); ok {
		if !goja.IsUndefined(name) {
			e = CheckEncoding(b.Realm, name)
		}
		needle = e.View(text)
	} else {
		needle, ok = gojaabi.Uint8s(value)
		if ok {
			e, _ = encoding.Parse(name.String())
		} else {
			panic(b.InvalidArgType("value", value, "number", "string", "Buffer", "Uint8Array"))
		}
	}
	if e == encoding.UTF16LE {
		return needle, 2
	}
	return needle, 1
}

func indexFrom(data, needle []byte, start, unit int) int {
	for {
		found := bytes.Index(data[start:], needle)
		if found < 0 {
			return -1
		}
		start += found
		if start%unit == 0 {
			return start
		}
		start++
	}
}

func lastIndexFrom(data, needle []byte, start, unit int) int {
	for {
		found := bytes.LastIndex(data[:min(start+len(needle), len(data))], needle)
		if found < 0 || found%unit == 0 {
			return found
		}
		start = found - 1
	}
}
