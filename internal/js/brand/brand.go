// Package brand tells what an object is by its internal slots, which no change
// of prototype or toStringTag can disguise, and reads those slots without
// running any script. Inspection, deep equality and util.types rest on it.
package brand

import (
	"math/big"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/builtins"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/internal/js/regexp"
)

// Kind is the built-in type of an object.
type Kind uint8

// The kinds. Ordinary covers every object without internal slots of its own.
const (
	Primitive Kind = iota
	Ordinary
	Arguments
	Array
	ArrayBuffer
	AsyncFunction
	AsyncGeneratorFunction
	BigInt
	Boolean
	Class
	DataView
	Date
	Error
	Function
	Generator
	GeneratorFunction
	Map
	MapIterator
	Number
	Promise
	Proxy
	RegExp
	Set
	SetIterator
	String
	Symbol
	TypedArray
	WeakMap
	WeakSet
)

// Callable reports whether k is a kind of function.
func (k Kind) Callable() bool {
	return k == Function || k == AsyncFunction || k == GeneratorFunction || k == AsyncGeneratorFunction || k == Class
}

// Boxed reports whether k wraps a primitive value.
func (k Kind) Boxed() bool {
	return k == Number || k == String || k == Boolean || k == BigInt || k == Symbol
}

// BoxName returns the name of the constructor of a boxed kind.
func (k Kind) BoxName() string {
	switch k {
	case Number:
		return "Number"
	case String:
		return "String"
	case Boolean:
		return "Boolean"
	case BigInt:
		return "BigInt"
	}
	return "Symbol"
}

// Of returns the kind of v.
func Of(v goja.Value) Kind {
	o, ok := v.(*goja.Object)
	if !ok {
		return Primitive
	}
	if objects.IsPlain(o) {
		return Ordinary
	}
	switch self := gojaabi.ImplementationOf(o).(type) {
	case *objects.Array:
		return Array
	case *regexp.Instance:
		return RegExp
	case *builtins.WeakCollection:
		if self.IsMap {
			return WeakMap
		}
		return WeakSet
	case *objects.Proxy:
		return Proxy
	case *promise.Promise:
		return Promise
	case *interpreter.Generator, *interpreter.AsyncGenerator:
		return Generator
	case *interpreter.Class:
		return Class
	case *objects.Native:
		if self.IsClass {
			return Class
		}
	case *interpreter.Closure:
		return kindOfClosure(self)
	}
	switch gojaabi.TypeName(o) {
	case "typedArrayObject":
		return TypedArray
	case "arrayBufferObject":
		return ArrayBuffer
	case "dataViewObject":
		return DataView
	case "mapObject":
		return Map
	case "mapIterObject":
		return MapIterator
	case "setObject":
		return Set
	case "setIterObject":
		return SetIterator
	case "Promise":
		return Promise
	case "proxyObject":
		return Proxy
	case "stringObject":
		return String
	case "primitiveValueObject":
		return boxedKind(o)
	case "generatorObject":
		return Generator
	case "classFuncObject":
		return Class
	case "asyncFuncObject", "asyncMethodFuncObject", "asyncArrowFuncObject":
		return AsyncFunction
	case "generatorFuncObject", "generatorMethodFuncObject":
		return GeneratorFunction
	}
	switch o.ClassName() {
	case "Array":
		return Array
	case "Arguments":
		return Arguments
	case "Date":
		return Date
	case "Error":
		return Error
	case "Function":
		return Function
	}
	return Ordinary
}

func kindOfClosure(closure *interpreter.Closure) Kind {
	switch closure.Kind() & (gojaabi.Async | gojaabi.Generator) {
	case gojaabi.Async:
		return AsyncFunction
	case gojaabi.Generator:
		return GeneratorFunction
	case gojaabi.Async | gojaabi.Generator:
		return AsyncGeneratorFunction
	}
	return Function
}

func boxedKind(o *goja.Object) Kind {
	switch o.Export().(type) {
	case bool:
		return Boolean
	case *big.Int:
		return BigInt
	case string:
		return Symbol
	}
	return Number
}

// TypedArrayName returns "Uint8Array" or the like, or "" if v is no typed array.
func TypedArrayName(v goja.Value) string { return gojaabi.ElementsOf(v).Type.Class() }

// Unproxied returns the innermost target of a proxy, which is nil if one was
// revoked. Any other object is returned as it is.
func Unproxied(o *goja.Object) *goja.Object {
	for o != nil && Of(o) == Proxy {
		o = objects.ProxyTarget(o)
	}
	return o
}

// IsSharedArrayBuffer tells a SharedArrayBuffer, which is an ArrayBuffer to goja.
func IsSharedArrayBuffer(v goja.Value) bool {
	return Of(v) == ArrayBuffer && Tag(v.(*goja.Object)) == "SharedArrayBuffer"
}

// IsModuleNamespace reports whether v is the namespace object of an ES module.
func IsModuleNamespace(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	if ok {
		o = Unproxied(o) // A proxy keeps the bindings live.
	}
	return o != nil && Of(o) == Ordinary && o.Prototype() == nil && Tag(o) == "Module"
}

// Tag returns the Symbol.toStringTag of o if that is a string, or else "".
func Tag(o *goja.Object) string {
	if tag := objects.SymbolKey(goja.SymToStringTag).GetRemembered(o); gojaabi.IsString(tag) {
		return tag.String()
	}
	return ""
}
