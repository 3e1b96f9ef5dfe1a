package buffer

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/jsbind"
)

// Module builds node:buffer.
func Module(r *jsbind.Realm) jsbind.Value {
	b, exports := classOf(r), r.NewObject()
	jsbind.Define(exports, "Buffer", b.constructor)
	r.Lazy(exports, "SlowBuffer", b.slowBuffer)
	r.Method(exports, "transcode", 3, b.transcode)
	r.Method(exports, "isUtf8", 1, b.validator(utf8.Valid))
	r.Method(exports, "isAscii", 1, b.validator(encoding.IsASCII))
	jsbind.Define(exports, "kMaxLength", r.Int(maxLength))
	jsbind.Define(exports, "kStringMaxLength", r.Int(encoding.MaxStringLength))
	r.Method(exports, "btoa", 1, b.btoa)
	r.Method(exports, "atob", 1, b.atob)

	constants := r.NewObject()
	jsbind.DefineConstant(constants, "MAX_LENGTH", r.Int(maxLength))
	jsbind.DefineConstant(constants, "MAX_STRING_LENGTH", r.Int(encoding.MaxStringLength))
	jsbind.DefineConstant(exports, "constants", constants)
	r.Accessor(exports, "INSPECT_MAX_BYTES",
		func(jsbind.Value) jsbind.Value { return r.Number(b.inspectMaxBytes) },
		func(_, value jsbind.Value) { b.inspectMaxBytes = r.CheckNumberMin(value, "INSPECT_MAX_BYTES", 0) })

	r.Lazy(exports, "Blob", func() jsbind.Value { return blobsOf(r).blob.Constructor })
	r.Method(exports, "resolveObjectURL", 1, func(c jsbind.Call) jsbind.Value { return blobsOf(r).resolve(c.Argument(0)) })
	r.Lazy(exports, "File", func() jsbind.Value { return blobsOf(r).file.Constructor })
	return exports
}

func (b *class) slowBuffer() jsbind.Value {
	constructor := b.VM.ToValue(func(c goja.ConstructorCall) *jsbind.Object {
		b.Deprecate("DEP0030", "SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()")
		return b.wrap(b.allocate(b.size(c.Argument(0))))
	}).(*jsbind.Object)
	b.Check(constructor.DefineDataProperty("name", b.String("SlowBuffer"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	b.Check(constructor.Get("prototype").(*jsbind.Object).SetPrototype(b.uint8Array.Get("prototype").(*jsbind.Object)))
	return constructor
}

// validator makes isUtf8 or isAscii.
func (b *class) validator(valid func([]byte) bool) jsbind.Native {
	return func(c jsbind.Call) jsbind.Value {
		input := c.Argument(0)
		memory := input
		data, ok := jsbind.ArrayBufferBytes(input)
		if !ok {
			data, ok = b.Bytes(input)
			if !ok || jsbind.Get(input, "BYTES_PER_ELEMENT") == jsbind.Undefined {
				panic(b.InvalidArgType("input", input, "ArrayBuffer", "Buffer", "TypedArray"))
			}
			memory = jsbind.Get(input, "buffer")
		}
		if len(data) == 0 && memory.Export().(goja.ArrayBuffer).Detached() {
			panic(b.Error("ERR_INVALID_STATE", "Invalid state: Cannot validate on a detached buffer"))
		}
		return b.Bool(valid(data))
	}
}

func (b *class) transcode(c jsbind.Call) jsbind.Value {
	source := b.uint8s(c.Argument(0), "source")
	from, fromKnown := encoding.Parse(c.Argument(1).String())
	to, toKnown := encoding.Parse(c.Argument(2).String())
	if len(source) == 0 {
		return b.wrap([]byte{})
	}
	if !fromKnown || !toKnown || from > encoding.ASCII || to > encoding.ASCII {
		err := b.Error("U_ILLEGAL_ARGUMENT_ERROR", "Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]")
		jsbind.Define(err, "errno", b.Int(1))
		panic(err)
	}
	if from == encoding.ASCII {
		from = encoding.Latin1
	}
	text := from.Decode(b.VM, source)
	if to == encoding.UTF8 || to == encoding.UTF16LE {
		return b.wrap(to.Encode(text))
	}
	out := make([]byte, 0, len(source))
	for _, r := range text.String() {
		if r > 0xff || r > 0x7f && to == encoding.ASCII {
			r = '?'
		}
		out = append(out, byte(r))
	}
	return b.wrap(out)
}

// textArgument converts the one argument of atob or btoa.
func (b *class) textArgument(c jsbind.Call) goja.String {
	if len(c.Arguments) == 0 {
		panic(b.MissingArgs("input"))
	}
	return b.ToString(c.Arguments[0])
}

func (b *class) invalidCharacter(message string) *jsbind.Object {
	return b.Construct(b.VM.Get("DOMException"), b.String(message), b.String("InvalidCharacterError"))
}

func (b *class) btoa(c jsbind.Call) jsbind.Value {
	text := b.textArgument(c)
	if strings.ContainsFunc(text.String(), func(r rune) bool { return r > 0xff }) {
		panic(b.invalidCharacter("Invalid character"))
	}
	return Decode(b.Realm, encoding.Base64, encoding.Latin1.Encode(text))
}

func (b *class) atob(c jsbind.Call) jsbind.Value {
	input := b.textArgument(c).String()
	if data, err := base64.StdEncoding.DecodeString(input); err == nil {
		return encoding.Latin1.Decode(b.VM, data)
	}
	text := strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '\n' || r == '\f' || r == '\r' {
			return -1
		}
		return r
	}, input)
	if len(text)%4 == 0 {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "="), "=")
	}
	if strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") != "" {
		panic(b.invalidCharacter("Invalid character"))
	}
	if len(text)%4 == 1 {
		panic(b.invalidCharacter("The string to be decoded is not correctly encoded."))
	}
	return encoding.Latin1.Decode(b.VM, encoding.Base64.Encode(b.String(text).(goja.String)))
}
