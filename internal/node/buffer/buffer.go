// Package buffer is node:buffer: Buffer, Blob, File, atob and btoa.
package buffer

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/limits"
	"github.com/gonode/gonode/jsbind"
)

const (
	// maxLength is buffer.constants.MAX_LENGTH.
	maxLength = jsbind.MaxSafeInteger
	// maxAllocation bounds one Buffer, since Go cannot survive a failed allocation.
	maxAllocation = 2 * limits.MaxBufferLength
)

// class is a realm's Buffer class.
type class struct {
	*jsbind.Realm
	constructor, prototype, uint8Array *jsbind.Object
	uint8Prototype                     *jsbind.Object
	arrays                             gojaabi.ByteArrays

	inspectMaxBytes float64
	unwraps         int // calls of fromValueOf in progress
}

func classOf(r *jsbind.Realm) *class { return jsbind.Shared(r, (*class).setup) }

// New makes a Buffer that owns data, without copying it.
func New(r *jsbind.Realm, data []byte) *jsbind.Object { return classOf(r).wrap(data) }

// Constructor returns the Buffer class.
func Constructor(r *jsbind.Realm) jsbind.Value { return classOf(r).constructor }

// NewUint8Array makes a plain Uint8Array that owns data.
func NewUint8Array(r *jsbind.Realm, data []byte) *jsbind.Object {
	b := classOf(r)
	return b.arrays.New(b.uint8Prototype, data)
}

// Memory returns the bytes of a view or an ArrayBuffer, and whether v is either.
func Memory(r *jsbind.Realm, v jsbind.Value) (data []byte, ok bool) {
	data, ok = r.Bytes(v)
	if ok {
		return data, true
	}
	return jsbind.ArrayBufferBytes(v)
}

// CheckEncoding returns the encoding that v names, or throws ERR_UNKNOWN_ENCODING.
func CheckEncoding(r *jsbind.Realm, v jsbind.Value) encoding.Encoding {
	name := v.ToString().String()
	e, ok := encoding.Parse(name)
	if !ok {
		panic(r.TypeError("ERR_UNKNOWN_ENCODING", "Unknown encoding: %s", name))
	}
	return e
}

// Decode is buf.toString(e). It throws if the string would be too long.
func Decode(r *jsbind.Realm, e encoding.Encoding, data []byte) jsbind.Value {
	CheckStringLength(r, e, len(data))
	return e.Decode(r.VM, data)
}

// CheckStringLength throws if size bytes in an encoding are too many for a string.
func CheckStringLength(r *jsbind.Realm, e encoding.Encoding, size int) {
	switch e {
	case encoding.Hex:
		size *= 2
	case encoding.Base64, encoding.Base64URL:
		size += size / 3
	case encoding.UTF16LE:
		size /= 2
	}
	if size > encoding.MaxStringLength {
		panic(r.Error("ERR_STRING_TOO_LONG", "Cannot create a string longer than %#x characters", encoding.MaxStringLength))
	}
}

func (b *class) wrap(data []byte) *jsbind.Object { return b.arrays.New(b.prototype, data) }

// view makes a Buffer from the arguments of the Uint8Array constructor.
func (b *class) view(args ...jsbind.Value) *jsbind.Object {
	array := b.Construct(b.uint8Array, args...)
	_ = array.SetPrototype(b.prototype) // cannot fail on a new object
	return array
}

func (b *class) setup(r *jsbind.Realm) {
	b.Realm, b.uint8Array, b.inspectMaxBytes = r, r.Intrinsic("Uint8Array"), 50
	b.uint8Prototype = r.Intrinsic("Uint8Array.prototype")
	b.arrays = gojaabi.NewByteArrays(r.VM, b.uint8Array, r.Intrinsic("ArrayBuffer.prototype"))
	b.constructor = r.VM.ToValue(b.construct).(*jsbind.Object)
	b.prototype = b.constructor.Get("prototype").(*jsbind.Object)
	r.Check(b.constructor.DefineDataProperty("name", r.String("Buffer"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.Check(b.constructor.SetPrototype(b.uint8Array))
	r.Check(b.prototype.SetPrototype(b.uint8Prototype))
	// map, filter and the like must not go through the deprecated constructor.
	jsbind.DefineSymbol(b.constructor, goja.SymSpecies, r.VM.ToValue(func(c goja.ConstructorCall) *jsbind.Object {
		return b.view(c.Arguments...)
	}))
	b.addStatics()
	b.addNumberMethods()
	b.addTextMethods()
	b.addByteMethods()
	b.addSearchMethods()
}

// construct is the deprecated new Buffer(...).
func (b *class) construct(c goja.ConstructorCall) *jsbind.Object {
	if b.Host.HasFlag("pending-deprecation") || !b.CalledFromPackage() {
		b.Deprecate("DEP0005", "Buffer() is deprecated due to security and usability issues. "+
			"Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.")
	}
	if !goja.IsNumber(c.Argument(0)) {
		return b.from(c.Argument(0), c.Argument(1), c.Argument(2))
	}
	if goja.IsString(c.Argument(1)) {
		panic(b.InvalidArgType("string", c.Argument(0), "string"))
	}
	return b.wrap(b.allocate(b.size(c.Argument(0))))
}

// method adds a method that works on the bytes of its receiver.
func (b *class) method(name string, length int, method func(data []byte, c jsbind.Call) jsbind.Value) *jsbind.Object {
	return b.Method(b.prototype, name, length, func(c jsbind.Call) jsbind.Value {
		data, ok := gojaabi.Uint8s(c.This)
		if !ok {
			data = b.CheckBytes(c.This, "buffer")
		}
		return method(data, c)
	})
}

// uint8s returns the bytes of an argument that must be a Uint8Array.
func (b *class) uint8s(v jsbind.Value, name string) []byte {
	data, ok := gojaabi.Uint8s(v)
	if !ok {
		panic(b.InvalidArgType(name, v, "Buffer", "Uint8Array"))
	}
	return data
}

// outOfBounds makes ERR_BUFFER_OUT_OF_BOUNDS, for the named argument if any.
func (b *class) outOfBounds(name string) *jsbind.Object {
	if name == "" {
		return b.RangeError("ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds")
	}
	return b.RangeError("ERR_BUFFER_OUT_OF_BOUNDS", "%q is outside of buffer bounds", name)
}

// optionalOffset reads an argument that is undefined or an integer from 0 to high.
func (b *class) optionalOffset(v jsbind.Value, name string, fallback, high int) int {
	if goja.IsUndefined(v) {
		return fallback
	}
	return b.CheckInt(v, name, 0, high)
}
