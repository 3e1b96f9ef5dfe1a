// Package stringdecoder is node:string_decoder.
package stringdecoder

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// Module builds node:string_decoder.
func Module(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[encoding.Decoder](r, jsbind.ClassSpec{
		Name: "StringDecoder", Length: 1, Style: jsbind.Mixin,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			e := encodingOf(r, c.Argument(0))
			jsbind.Attach(this, encoding.NewDecoder(e))
			jsbind.Define(this, "encoding", r.String(e.String()))
		},
	})
	write := func(d *encoding.Decoder, chunk jsbind.Value) goja.String {
		if text, ok := chunk.(goja.String); ok {
			return text
		}
		data := r.CheckBytes(chunk, "buf")
		buffer.CheckStringLength(r, d.Encoding(), len(data))
		return d.Write(r.VM, data)
	}
	class.Method("write", 1, func(d *encoding.Decoder, c jsbind.Call) jsbind.Value { return write(d, c.Argument(0)) })
	class.Method("end", 1, func(d *encoding.Decoder, c jsbind.Call) jsbind.Value {
		if goja.IsUndefined(c.Argument(0)) {
			return d.End(r.VM)
		}
		return write(d, c.Argument(0)).Concat(d.End(r.VM))
	})

	// The rest is undocumented, but packages such as iconv-lite use it.
	class.Method("text", 2, func(d *encoding.Decoder, c jsbind.Call) jsbind.Value {
		d.End(r.VM)
		return write(d, r.Invoke(c.Argument(0).ToObject(r.VM), "slice", c.Argument(1)))
	})
	class.Getter("lastChar", func(d *encoding.Decoder) jsbind.Value {
		held, _ := d.Pending()
		return buffer.New(r, append(make([]byte, 0, 4), held...)[:4])
	})
	class.Getter("lastNeed", func(d *encoding.Decoder) jsbind.Value {
		held, size := d.Pending()
		return r.Int(size - len(held))
	})
	class.Getter("lastTotal", func(d *encoding.Decoder) jsbind.Value {
		_, size := d.Pending()
		return r.Int(size)
	})

	exports := r.NewObject()
	jsbind.Define(exports, "StringDecoder", class.Constructor)
	return exports
}

func encodingOf(r *jsbind.Realm, name jsbind.Value) encoding.Encoding {
	if jsbind.IsNullish(name) || name.StrictEquals(r.String("")) {
		return encoding.UTF8
	}
	if !goja.IsString(name) {
		name = r.String(inspect.Value(r, name))
	}
	return buffer.CheckEncoding(r, name)
}
