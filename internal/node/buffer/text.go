package buffer

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// addTextMethods adds the methods that turn a Buffer into text and back.
func (b *class) addTextMethods() {
	for _, name := range [...]string{"ascii", "base64", "base64url", "latin1", "hex", "ucs2", "utf8"} {
		b.addEncodingMethods(name)
	}
	jsbind.Define(b.prototype, "toLocaleString", b.method("toString", 3, b.toString))
	b.method("write", 4, b.write)
	b.method("toJSON", 0, func(data []byte, _ jsbind.Call) jsbind.Value {
		items := make([]jsbind.Value, len(data))
		for i, c := range data {
			items[i] = b.Int(int(c))
		}
		json := b.NewObject()
		jsbind.Define(json, "type", b.String("Buffer"))
		jsbind.Define(json, "data", b.NewArray(items...))
		return json
	})
	b.Check(b.prototype.SetSymbol(inspect.Custom(b.Realm), b.method("inspect", 2, b.inspect)))
}

// addEncodingMethods adds the likes of utf8Slice and utf8Write, which are
// undocumented but widely used.
func (b *class) addEncodingMethods(name string) {
	e, _ := encoding.Parse(name)
	index := func(v jsbind.Value, fallback int) int {
		if goja.IsUndefined(v) {
			return fallback
		}
		return int(v.ToInteger())
	}
	b.method(name+"Slice", 0, func(data []byte, c jsbind.Call) jsbind.Value {
		start, end := index(c.Argument(0), 0), index(c.Argument(1), len(data))
		if start > len(data) {
			panic(b.outOfBounds("start"))
		}
		if start < 0 || end < 0 || end > len(data) {
			panic(b.RangeError("ERR_OUT_OF_RANGE", "Index out of range"))
		}
		return Decode(b.Realm, e, data[start:max(start, end)])
	})
	b.method(name+"Write", 1, func(data []byte, c jsbind.Call) jsbind.Value {
		offset := index(c.Argument(1), 0)
		if offset < 0 || offset > len(data) {
			panic(b.outOfBounds("offset"))
		}
		data = data[offset:]
		length := index(c.Argument(2), len(data))
		if length < 0 || length > len(data) && (e == encoding.UTF8 || e == encoding.Latin1 || e == encoding.ASCII) {
			panic(b.outOfBounds("length"))
		}
		return b.writeText(data[:min(length, len(data))], c.Argument(0), e)
	})
}

func clamp(v jsbind.Value, fallback, length int) int {
	if goja.IsUndefined(v) {
		return fallback
	}
	return int(min(max(v.ToInteger(), 0), int64(length)))
}

func (b *class) toString(data []byte, c jsbind.Call) jsbind.Value {
	start, end := clamp(c.Argument(1), 0, len(data)), clamp(c.Argument(2), len(data), len(data))
	if end <= start {
		return b.String("")
	}
	e := encoding.UTF8
	if !goja.IsUndefined(c.Argument(0)) {
		e = CheckEncoding(b.Realm, c.Argument(0))
	}
	return Decode(b.Realm, e, data[start:end])
}

// write is buf.write(string[, offset[, length]][, encoding]).
func (b *class) write(data []byte, c jsbind.Call) jsbind.Value {
	offset, length, name := c.Argument(1), c.Argument(2), c.Argument(3)
	switch {
	case goja.IsUndefined(offset):
		length, name = jsbind.Undefined, jsbind.Undefined
	case goja.IsString(offset) && goja.IsUndefined(length):
		offset, name = jsbind.Undefined, offset
	case goja.IsString(length):
		length, name = jsbind.Undefined, length
	}
	start := b.optionalOffset(offset, "offset", 0, len(data))
	end := min(start+b.optionalOffset(length, "length", len(data), len(data)), len(data))
	e := encoding.UTF8
	if name.ToBoolean() {
		e = CheckEncoding(b.Realm, name)
	}
	return b.writeText(data[start:end], c.Argument(0), e)
}

// writeText writes as many whole characters as fit, and returns their size.
func (b *class) writeText(room []byte, v jsbind.Value, e encoding.Encoding) jsbind.Value {
	text, ok := v.(goja.String)
	if !ok {
		panic(b.TypeError("ERR_INVALID_ARG_TYPE", "argument must be a string"))
	}
	switch e {
	case encoding.UTF8:
		return b.Int(encoding.CopyUTF8(room, text.String()))
	case encoding.UTF16LE:
		room = room[:len(room)&^1]
	}
	return b.Int(copy(room, e.Encode(text)))
}

func (b *class) inspect(data []byte, c jsbind.Call) jsbind.Value {
	shown := int(min(b.inspectMaxBytes, float64(len(data))))
	text := fmt.Sprintf("% x", data[:shown])
	if rest := len(data) - shown; rest == 1 {
		text += " ... 1 more byte"
	} else if rest > 1 {
		text += fmt.Sprintf(" ... %d more bytes", rest)
	}
	if extras := b.inspectProperties(c.This.(*jsbind.Object), c.Argument(1)); extras != "" && len(data) > 0 {
		text += ", " + extras
	} else {
		text += extras
	}
	name := "Buffer"
	b.Try(func() { name = stringOr(jsbind.Get(jsbind.Get(c.This, "constructor"), "name"), name) })
	return b.String("<" + name + " " + text + ">")
}

// inspectProperties lists the properties that a script has added to a Buffer.
func (b *class) inspectProperties(buffer *jsbind.Object, given jsbind.Value) string {
	if !given.ToBoolean() {
		return ""
	}
	options, read := inspect.Defaults(b.Realm), brand.ReaderFor(b.Realm)
	options.Merge(given)
	keys := read.NamedKeys(buffer, options.ShowHidden)
	if len(keys) == 0 {
		return ""
	}
	extras := b.NewObject()
	for _, key := range keys {
		read.Call("Reflect.set", jsbind.Undefined, extras, key, read.Get(buffer, key))
	}
	options.BreakLength, options.Compact, options.Depth = maxLength, inspect.CompactLegacy, max(options.Depth, 0)
	return strings.TrimSuffix(strings.TrimPrefix(inspect.With(b.Realm, extras, options), "{ "), " }")
}
