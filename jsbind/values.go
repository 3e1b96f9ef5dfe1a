package jsbind

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/segmentio/asm/ascii"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// JavaScript's two empty values.
var (
	Undefined = goja.Undefined()
	Null      = goja.Null()
)

// String converts a Go string.
func (r *Realm) String(s string) Value {
	// goja puts off looking at a longer string, in case it is only passed through.
	if len(s) <= 256 && IsASCII(s) {
		return gojaabi.ASCII(s)
	}
	return r.VM.ToValue(s)
}

// IsASCII reports whether each byte of text is one JavaScript character.
func IsASCII(text string) bool { return ascii.ValidString(text) }

// Int converts a Go integer.
func (r *Realm) Int(n int) Value {
	if n < -MaxSafeInteger || n > MaxSafeInteger {
		return r.Number(float64(n))
	}
	return r.Engine.Machine.Integer(int64(n))
}

// Number converts a Go float.
func (r *Realm) Number(n float64) Value { return r.Engine.Machine.Number(n) }

// Bool converts a Go boolean.
func (r *Realm) Bool(b bool) Value { return gojaabi.Boolean(b) }

// NewArray makes an array of the given items.
func (r *Realm) NewArray(items ...Value) *Object {
	array := r.Engine.NewBlankArray(0, len(items))
	for _, item := range items {
		array.Append(OrNull(item))
	}
	return array.Value()
}

// NewObject is `{}`.
func (r *Realm) NewObject() *Object { return r.Engine.NewObject().Value() }

// CreateObject is Object.create. The prototype may be nil.
func (r *Realm) CreateObject(prototype *Object) *Object {
	return r.Engine.NewInstance(prototype, objects.DefaultRoom).Value()
}

// IteratorResult makes what an iterator's next method returns.
func (r *Realm) IteratorResult(value Value, done bool) *Object {
	return r.Engine.IteratorResult(value, done)
}

// Strings makes an array of strings.
func (r *Realm) Strings(items []string) *Object {
	elements := make([]Value, len(items))
	for i, item := range items {
		elements[i] = r.String(item)
	}
	return r.Engine.NewArray(elements)
}

// OrUndefined turns the nil that goja returns for a missing property into undefined.
func OrUndefined(v Value) Value {
	if v == nil {
		return Undefined
	}
	return v
}

// OrNull turns nil into null.
func OrNull(v Value) Value {
	if v == nil {
		return Null
	}
	return v
}

// IsUndefined reports whether v is undefined or nil.
func IsUndefined(v Value) bool { return v == nil || goja.IsUndefined(v) }

// IsNullish reports whether v is undefined, null or nil.
func IsNullish(v Value) bool { return IsUndefined(v) || goja.IsNull(v) }

// Truthy is JavaScript's ToBoolean, with nil as false.
func Truthy(v Value) bool { return v != nil && v.ToBoolean() }

// IsBool reports whether v is a primitive boolean.
func IsBool(v Value) bool {
	_, isBool := gojaabi.AsBoolean(v)
	return isBool
}

// IsTrue reports whether v is exactly true.
func IsTrue(v Value) bool { return IsBool(v) && v.ToBoolean() }

// IsFalse reports whether v is exactly false.
func IsFalse(v Value) bool { return IsBool(v) && !v.ToBoolean() }

// IsArray is Array.isArray.
func IsArray(v Value) bool {
	object, ok := v.(*Object)
	if ok {
		object = unproxied(object)
	}
	return ok && !objects.IsProxy(object) && object.ClassName() == "Array"
}

// unproxied returns the object behind any number of proxies.
func unproxied(object *Object) *Object {
	for objects.IsProxy(object) {
		target := objects.ProxyTarget(object)
		if target == nil { // revoked
			break
		}
		object = target
	}
	return object
}

// IsError reports whether v was made by an Error constructor.
func IsError(v Value) bool {
	object, ok := v.(*Object)
	return ok && object.ClassName() == "Error"
}

// TypeOf is JavaScript's typeof.
func TypeOf(v Value) string { return objects.TypeOf(v) }

// Items copies the elements of an array or array-like object.
func Items(array *Object) []Value {
	// A sparse array costs a script nothing, but its items would use up the memory.
	const maxItems = 1 << 26
	if stored, isDense := objects.Elements(array); isDense {
		return append([]Value{}, stored...)
	}
	length := Get(array, "length").ToInteger()
	if length > maxItems {
		panic(gojaabi.RuntimeOf(array).NewTypeError("An array of %d items is too long: the limit here is %d", length, maxItems))
	}
	items := make([]Value, 0, min(max(length, 0), 1024))
	for i := range length {
		items = append(items, OrUndefined(array.GetIdx(i)))
	}
	return items
}

// Rest returns the arguments from index start on. They still belong to the call.
func Rest(c Call, start int) []Value {
	if start >= len(c.Arguments) {
		return nil
	}
	return c.Arguments[start:]
}

// IsUint8Array reports whether v is a Uint8Array, which every Buffer is.
func IsUint8Array(v Value) bool {
	_, ok := gojaabi.Uint8s(v)
	return ok
}

// Bytes returns the memory behind a Buffer, typed array or DataView without
// copying it, and whether v is one of those. A detached view is empty.
func (r *Realm) Bytes(v Value) (data []byte, ok bool) {
	if data, ok := gojaabi.Uint8s(v); ok && data != nil {
		return data, true
	}
	object, ok := v.(*Object)
	if !ok {
		return nil, false
	}
	if _, ordinary := objects.HiddenStateOf(object); ordinary {
		return nil, false
	}
	// goja slices out of range when asked for the contents of a detached view.
	defer func() { _ = recover() }()
	if object.ExportType() == reflect.TypeFor[[]byte]() {
		return object.Export().([]byte), true
	}
	isView, _ := AsFunc(r.Intrinsic("ArrayBuffer.isView"))
	if !isView.Call(Undefined, object).ToBoolean() {
		return nil, false
	}
	var exported []byte
	must(r.VM.ExportTo(object, &exported))
	return exported, true
}

// ArrayBufferBytes returns the memory of an ArrayBuffer, and whether v is one.
func ArrayBufferBytes(v Value) ([]byte, bool) {
	object, ok := v.(*Object)
	if !ok || object.ExportType() != reflect.TypeFor[goja.ArrayBuffer]() {
		return nil, false
	}
	return object.Export().(goja.ArrayBuffer).Bytes(), true
}

// Intrinsic returns a built-in by its path from the global object, such as
// "Object.prototype". Later changes by the script do not affect the answer.
func (r *Realm) Intrinsic(path string) *Object {
	object := r.intrinsics[path]
	if object == nil {
		object = r.findIntrinsic(path).ToObject(r.VM)
		r.intrinsics[path] = object
	}
	return object
}

func (r *Realm) findIntrinsic(path string) Value {
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
		return r.Intrinsic(path[:dot]).Get(path[dot+1:])
	}
	if original := r.Engine.OriginalGlobal(path); original != nil {
		return original
	}
	return r.VM.Get(path)
}

// SymbolFor is Symbol.for.
func (r *Realm) SymbolFor(key string) *goja.Symbol {
	symbolFor, _ := AsFunc(r.Intrinsic("Symbol.for"))
	return symbolFor.Call(Undefined, r.String(key)).(*goja.Symbol)
}

// WellKnownSymbol returns a property of Symbol, such as "dispose".
func (r *Realm) WellKnownSymbol(name string) *goja.Symbol {
	return r.Intrinsic("Symbol").Get(name).(*goja.Symbol)
}
