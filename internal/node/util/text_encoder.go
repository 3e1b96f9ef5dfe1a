package util

import (
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

type textEncoder struct{}

type textEncoderClass struct{ *jsbind.Class[textEncoder] }

// TextEncoder returns the TextEncoder class.
func TextEncoder(r *jsbind.Realm) value {
	return jsbind.Shared(r, (*textEncoderClass).setup).Constructor
}

func (class *textEncoderClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[textEncoder](r, jsbind.ClassSpec{
		Name: "TextEncoder", Style: jsbind.Web,
		Init: func(this *object, _ jsbind.Call) { jsbind.Attach(this, &textEncoder{}) },
	})
	class.Getter("encoding", func(*textEncoder) value { return r.String("utf-8") })
	class.Method("encode", 0, func(_ *textEncoder, c jsbind.Call) value {
		if goja.IsUndefined(c.Argument(0)) {
			return buffer.NewUint8Array(r, []byte{})
		}
		return buffer.NewUint8Array(r, encoding.UTF8.Encode(r.ToString(c.Argument(0))))
	})
	class.Method("encodeInto", 2, func(_ *textEncoder, c jsbind.Call) value {
		text := r.CheckString(c.Argument(0), "src")
		if !jsbind.IsUint8Array(c.Argument(1)) {
			panic(r.InvalidArgType("dest", c.Argument(1), "Uint8Array"))
		}
		room, _ := r.Bytes(c.Argument(1))
		written, read := encoding.CopyUTF8(room, text), 0
		for _, character := range text[:written] {
			read += utf16.RuneLen(character)
		}
		result := r.NewObject()
		jsbind.Define(result, "read", r.Int(read))
		jsbind.Define(result, "written", r.Int(written))
		return result
	})
	class.SymbolMethod(inspect.Custom(r), func(_ *textEncoder, c jsbind.Call) value {
		return inspect.Properties(r, c, "", "encoding")
	})
}
