package util

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// A textDecoder is the state of a TextDecoder.
type textDecoder struct {
	name             string
	fatal, ignoreBOM bool
	legacy           transform.Transformer // nil for UTF-8
	held             []byte                // the start of a character split between chunks
	started          bool                  // past where a byte order mark could be
}

type textDecoderClass struct{ *jsbind.Class[textDecoder] }

// TextDecoder returns the TextDecoder class.
func TextDecoder(r *jsbind.Realm) value {
	return jsbind.Shared(r, (*textDecoderClass).setup).Constructor
}

func checkDictionary(r *jsbind.Realm, options value) value {
	if _, ok := options.(*object); !ok && !jsbind.IsNullish(options) {
		panic(r.InvalidArgType("options", options, "object"))
	}
	return options
}

func newTextDecoder(r *jsbind.Realm, label, options value) *textDecoder {
	d := &textDecoder{
		name:      "utf-8",
		fatal:     jsbind.Get(checkDictionary(r, options), "fatal").ToBoolean(),
		ignoreBOM: jsbind.Get(options, "ignoreBOM").ToBoolean(),
	}
	if goja.IsUndefined(label) {
		return d
	}
	text := r.ToString(label).String()
	trimmed := strings.Trim(text, "\t\n\f\r ")
	found, err := htmlindex.Get(trimmed)
	if err == nil {
		d.name, err = htmlindex.Name(found)
	}
	if err != nil || d.name == "replacement" || strings.TrimSpace(trimmed) != trimmed {
		panic(r.RangeError("ERR_ENCODING_NOT_SUPPORTED", `The "%s" encoding is not supported`, text))
	}
	if d.name != "utf-8" {
		d.legacy = found.NewDecoder()
	}
	return d
}

func (class *textDecoderClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[textDecoder](r, jsbind.ClassSpec{
		Name: "TextDecoder", Style: jsbind.Web,
		Init: func(this *object, c jsbind.Call) {
			jsbind.Attach(this, newTextDecoder(r, c.Argument(0), c.Argument(1)))
		},
	})
	class.Getter("encoding", func(d *textDecoder) value { return r.String(d.name) })
	class.Getter("fatal", func(d *textDecoder) value { return r.Bool(d.fatal) })
	class.Getter("ignoreBOM", func(d *textDecoder) value { return r.Bool(d.ignoreBOM) })
	class.Method("decode", 0, func(d *textDecoder, c jsbind.Call) value {
		data, ok := buffer.Memory(r, c.Argument(0))
		if !ok && !goja.IsUndefined(c.Argument(0)) {
			panic(r.InvalidArgType("input", c.Argument(0), "SharedArrayBuffer", "ArrayBuffer", "ArrayBufferView"))
		}
		buffer.CheckStringLength(r, encoding.UTF8, len(data))
		text, ok := d.decode(data, jsbind.Get(checkDictionary(r, c.Argument(1)), "stream").ToBoolean())
		if !ok {
			panic(r.TypeError("ERR_ENCODING_INVALID_ENCODED_DATA", "The encoded data was not valid for encoding %s", d.name))
		}
		return encoding.UTF8.Adopt(r.VM, text)
	})
	class.SymbolMethod(inspect.Custom(r), func(_ *textDecoder, c jsbind.Call) value {
		return inspect.Properties(r, c, "TextDecoder", "encoding", "fatal", "ignoreBOM")
	})
}

// decode returns a copy of data as UTF-8, which may be ill-formed, and false if
// the decoder is fatal and met an error.
func (d *textDecoder) decode(data []byte, more bool) (text []byte, ok bool) {
	if len(d.held) > 0 {
		data = append(d.held, data...)
	}
	used := len(data)
	var valid bool
	if d.legacy != nil {
		text, used = d.decodeLegacy(data, more)
		valid = bytes.Count(text, []byte("\ufffd")) <= d.literalReplacements(data[:used])
	} else {
		if more {
			used -= encoding.IncompleteUTF8(data)
		}
		text, valid = bytes.Clone(data[:used]), !d.fatal || utf8.Valid(data[:used])
	}
	d.held = bytes.Clone(data[used:])

	if !d.started && len(text) > 0 {
		d.started = true
		if !d.ignoreBOM && strings.HasPrefix(d.name, "utf-") {
			text = bytes.TrimPrefix(text, []byte("\ufeff"))
		}
	}
	ok = valid || !d.fatal
	if !more || !ok {
		d.held, d.started = nil, false
		if d.legacy != nil {
			d.legacy.Reset()
		}
	}
	return text, ok
}

func (d *textDecoder) decodeLegacy(data []byte, more bool) (text []byte, used int) {
	out := make([]byte, 3*len(data)+utf8.UTFMax) // no byte yields more than one character
	written, used, err := d.legacy.Transform(out, data, !more)
	if err != nil && !errors.Is(err, transform.ErrShortSrc) {
		used = len(data)
	}
	return bytes.Clone(out[:written]), used
}

// literalReplacements counts the U+FFFD that data spells out, which are no errors.
func (d *textDecoder) literalReplacements(data []byte) int {
	switch d.name {
	case "utf-16le":
		return bytes.Count(data, []byte{0xfd, 0xff})
	case "utf-16be":
		return bytes.Count(data, []byte{0xff, 0xfd})
	}
	return 0
}
