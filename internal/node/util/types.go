package util

import (
	"strings"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// Types builds node:util/types.
func Types(r *jsbind.Realm) value {
	exports := r.NewObject()
	add := func(name string, test func(value) bool) {
		r.Method(exports, name, 1, func(c jsbind.Call) value { return r.Bool(test(c.Argument(0))) })
	}
	for _, entry := range [...]struct {
		name string
		kind brand.Kind
	}{
		{"isAnyArrayBuffer", brand.ArrayBuffer}, {"isArgumentsObject", brand.Arguments},
		{"isBigIntObject", brand.BigInt}, {"isBooleanObject", brand.Boolean}, {"isDataView", brand.DataView},
		{"isDate", brand.Date}, {"isGeneratorObject", brand.Generator}, {"isMap", brand.Map},
		{"isMapIterator", brand.MapIterator}, {"isNativeError", brand.Error}, {"isNumberObject", brand.Number},
		{"isPromise", brand.Promise}, {"isProxy", brand.Proxy}, {"isRegExp", brand.RegExp}, {"isSet", brand.Set},
		{"isSetIterator", brand.SetIterator}, {"isStringObject", brand.String}, {"isSymbolObject", brand.Symbol},
		{"isTypedArray", brand.TypedArray}, {"isWeakMap", brand.WeakMap}, {"isWeakSet", brand.WeakSet},
	} {
		add(entry.name, func(v value) bool { return brand.Of(v) == entry.kind })
	}
	for element := range strings.FieldsSeq("Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64") {
		add("is"+element+"Array", func(v value) bool { return brand.TypedArrayName(v) == element+"Array" })
	}

	isAsyncGenerator := func(v value) bool { return brand.Of(v) == brand.AsyncGeneratorFunction }
	// Key objects are known here only by their tags.
	tagged := func(v value, tag string) bool {
		o, ok := v.(*object)
		return ok && brand.Tag(o) == tag
	}
	add("isAsyncFunction", func(v value) bool { return brand.Of(v) == brand.AsyncFunction || isAsyncGenerator(v) })
	add("isGeneratorFunction", func(v value) bool { return brand.Of(v) == brand.GeneratorFunction || isAsyncGenerator(v) })
	add("isKeyObject", func(v value) bool { return tagged(v, "KeyObject") })
	add("isCryptoKey", func(v value) bool { return tagged(v, "CryptoKey") })

	add("isArrayBuffer", func(v value) bool { return brand.Of(v) == brand.ArrayBuffer && !brand.IsSharedArrayBuffer(v) })
	add("isSharedArrayBuffer", brand.IsSharedArrayBuffer)
	add("isArrayBufferView", func(v value) bool { return brand.Of(v) == brand.TypedArray || brand.Of(v) == brand.DataView })
	add("isBoxedPrimitive", func(v value) bool { return brand.Of(v).Boxed() })
	add("isModuleNamespaceObject", brand.IsModuleNamespace)
	add("isExternal", func(value) bool { return false }) // only native addons make these
	return exports
}
