// Package raw reads and fills goja's storage directly: the properties of an ordinary
// object, the elements of an array, the memory of a Uint8Array, the characters of a
// string and the state of a promise. goja's API does these one item at a time, through
// descriptors and constructors, at several times the cost.
//
// It works on copies of goja's private structs, which it compares with the real
// ones before first use. So a changed goja fails every test and corrupts nothing.
package raw

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// An iface is a Go interface value. Its kind stands for the dynamic type.
type iface struct{ kind, data unsafe.Pointer }

// header is goja.Object.
type header struct {
	self        iface
	runtime     *goja.Runtime
	weakMapRefs unsafe.Pointer
}

type baseObject struct {
	class      string
	val        *goja.Object
	prototype  *goja.Object
	extensible bool

	values    map[unistring.String]goja.Value
	propNames []unistring.String

	lastSortedPropLen, idxPropCount int
	symValues, privateElements      unsafe.Pointer
}

// A valueProperty holds a property that is an accessor or has special attributes.
type valueProperty struct {
	value                                        goja.Value
	writable, configurable, enumerable, accessor bool
	getterFunc, setterFunc                       *goja.Object
}

//nolint:unused // Every field holds a place.
type arrayObject struct {
	baseObject
	values                   []goja.Value
	length                   uint32
	objCount, propValueCount int
	lengthProp               valueProperty
}

type arrayBufferObject struct {
	baseObject
	detached bool
	data     []byte
}

type typedArrayObject struct {
	baseObject
	viewedArrayBuf           *arrayBufferObject
	defaultCtor              *goja.Object
	length, offset, elemSize int
	typedArray               iface
}

//nolint:unused // Every field holds a place.
type promiseObject struct {
	baseObject
	state                             goja.PromiseState
	result                            goja.Value
	fulfillReactions, rejectReactions []unsafe.Pointer
	handled                           bool
}

// kinds tells goja's private types apart.
type kinds struct {
	ordinary, array, arrayBuffer, typedArray, promise unsafe.Pointer // of an object
	uint8s                                            unsafe.Pointer // of a typed array's elements
	ascii, utf16, property                            unsafe.Pointer // of a value
}

var known = sync.OnceValue(func() *kinds {
	vm := goja.New()
	construct := func(class string, argument any) *goja.Object {
		object, err := vm.New(vm.Get(class), vm.ToValue(argument))
		if err != nil {
			panic(err)
		}
		return object
	}
	array, memory := vm.NewArray(), construct("ArrayBuffer", 0)
	view := construct("Uint8Array", memory)
	mustMatch(reflect.TypeFor[header](), reflect.TypeFor[goja.Object]())

	k := &kinds{
		ordinary:    kindOfObject[baseObject](vm.NewObject()),
		array:       kindOfObject[arrayObject](array),
		arrayBuffer: kindOfObject[arrayBufferObject](memory),
		typedArray:  kindOfObject[typedArrayObject](view),
		promise:     kindOfObject[promiseObject](construct("Promise", func(goja.FunctionCall) goja.Value { return nil })),
		ascii:       kindOfValue[string](vm.ToValue("a")),
		utf16:       kindOfValue[[]uint16](goja.StringFromUTF16([]uint16{'é'})),
	}
	k.property = kindOfValue[*valueProperty](as[arrayObject](array, k.array).baseObject.values["length"])
	elements := as[typedArrayObject](view, k.typedArray).typedArray
	if elements.data != unsafe.Pointer(&as[arrayBufferObject](memory, k.arrayBuffer).data) {
		panic("raw: goja's Uint8Array no longer points into its ArrayBuffer")
	}
	k.uint8s = elements.kind
	return k
})

func kindOfObject[T any](sample *goja.Object) unsafe.Pointer {
	mustMatch(reflect.TypeFor[T](), reflect.ValueOf(sample).Elem().Field(0).Elem().Type().Elem())
	return headerOf(sample).self.kind
}

func kindOfValue[T any](sample goja.Value) unsafe.Pointer {
	ours, theirs := reflect.TypeFor[T](), reflect.TypeOf(sample)
	if mustMatch(ours, theirs); ours.Kind() != reflect.String {
		mustMatch(ours.Elem(), theirs.Elem())
	}
	return partsOf(sample).kind
}

func mustMatch(ours, theirs reflect.Type) {
	if !matches(ours, theirs) {
		panic(fmt.Sprintf("raw: goja's %s is no longer laid out as %s", theirs, ours))
	}
}

func matches(ours, theirs reflect.Type) bool {
	switch {
	case ours == reflect.TypeFor[iface]():
		return theirs.Kind() == reflect.Interface
	case ours.Kind() == reflect.UnsafePointer:
		return theirs.Kind() == reflect.Pointer || theirs.Kind() == reflect.Map
	case ours.Kind() != theirs.Kind() || ours.Size() != theirs.Size():
		return false
	case ours.Kind() == reflect.Map || ours.Kind() == reflect.Interface:
		return ours == theirs
	case ours.Kind() != reflect.Struct:
		return true
	case ours.NumField() != theirs.NumField():
		return false
	}
	for i := range ours.NumField() {
		if a, b := ours.Field(i), theirs.Field(i); a.Name != b.Name || a.Offset != b.Offset || !matches(a.Type, b.Type) {
			return false
		}
	}
	return true
}

func headerOf(object *goja.Object) *header { return (*header)(unsafe.Pointer(object)) }

func partsOf(value goja.Value) iface { return *(*iface)(unsafe.Pointer(&value)) }

// as returns the struct behind an object, or nil if that is of another kind.
func as[T any](object *goja.Object, kind unsafe.Pointer) *T {
	if self := headerOf(object).self; self.kind == kind {
		return (*T)(self.data)
	}
	return nil
}

// RuntimeOf returns the runtime that an object belongs to.
func RuntimeOf(object *goja.Object) *goja.Runtime {
	known()
	return headerOf(object).runtime
}

// become makes h a new object of a kind whose struct starts with base.
func (h *header) become(vm *goja.Runtime, kind unsafe.Pointer, base *baseObject, prototype *goja.Object) *goja.Object {
	h.self, h.runtime = iface{kind, unsafe.Pointer(base)}, vm
	base.class, base.val, base.prototype, base.extensible = "Object", (*goja.Object)(unsafe.Pointer(h)), prototype, true
	base.values = make(map[unistring.String]goja.Value)
	return base.val
}
