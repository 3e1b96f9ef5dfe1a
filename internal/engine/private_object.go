package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// This file gives bindings cheaper forms of three things that they do all the time:
// keeping Go state on an object, calling a function, and making a string. Like
// private.go, it checks goja's layout before it relies on it.

const plainClass = "Object"

type objectFields struct {
	plainKind  unsafe.Pointer
	class      field[string]
	prototype  field[*goja.Object]
	ownClass   *byte          // the bytes of goja's own plainClass
	asciiTable unsafe.Pointer // the method table that makes a Go string a goja.Value

	guardedType reflect.Type
	guardedKind unsafe.Pointer
	guardedKeys field[map[unistring.String]struct{}]

	nativeKind unsafe.Pointer
	nativeCall field[native]

	accessor field[bool]
	value    field[goja.Value]
}

var findObjectFields = sync.OnceValue(func() *objectFields {
	vm := goja.New()
	sample := vm.NewObject()
	self, plain := implementationOf(sample), typeOfImplementation(sample)

	f := &objectFields{plainKind: self.kind}
	f.class.locate(plain, "class")
	f.prototype.locate(plain, "prototype")
	f.ownClass = unsafe.StringData(*f.class.in(self.data))

	text := vm.ToValue("text")
	if *f.class.in(self.data) != plainClass || reflect.TypeOf(text).Kind() != reflect.String {
		panic("engine: goja's plain objects or ASCII strings have changed")
	}
	f.asciiTable = (*implementation)(unsafe.Pointer(&text)).kind

	guarded := member(member(vm.GlobalObject(), "RegExp"), "prototype")
	f.guardedType, f.guardedKind = typeOfImplementation(guarded), implementationOf(guarded).kind
	if f.guardedType.Field(0).Type != plain || f.guardedType.NumField() != 2 {
		panic("engine: goja's guarded objects are no longer plain ones with a set of names")
	}
	f.guardedKeys.locate(f.guardedType, "guardedProps")

	function := vm.ToValue(func(goja.FunctionCall) goja.Value { return nil }).(*goja.Object)
	f.nativeKind = implementationOf(function).kind
	f.nativeCall.locate(typeOfImplementation(function), "f")

	descriptor := findPrivateFields().descriptorType.Elem()
	f.accessor.locate(descriptor, "accessor")
	f.value.locate(descriptor, "value")
	return f
})

func (f *objectFields) isOrdinary(self implementation) bool {
	return self.kind == f.plainKind || self.kind == f.guardedKind
}

// A Pocket holds an object's Go states.
//
// A symbol-keyed property could hold it, but the first one costs an object five
// allocations. An ordinary object already points at the name of its class, so we
// point that at the copy of the name with which a Pocket starts.
type Pocket struct {
	class [len(plainClass)]byte

	// Partial says that the owner has more states to gain, if anybody looks for them.
	Partial bool
	Owner   *goja.Object
	States  []any
	inline  [3]any
}

// NewPocket returns an empty pocket, and whether it is now on the object. Only an
// ordinary object can carry one.
func NewPocket(owner *goja.Object) (pocket *Pocket, carried bool) {
	pocket = &Pocket{Owner: owner}
	pocket.States = pocket.inline[:0]

	f, self := findObjectFields(), implementationOf(owner)
	if !f.isOrdinary(self) || *f.class.in(self.data) != plainClass {
		return pocket, false
	}
	copy(pocket.class[:], plainClass)
	*f.class.in(self.data) = unsafe.String(&pocket.class[0], len(pocket.class))
	return pocket, true
}

// PocketOf returns the pocket that an object carries or nil, and whether it could
// carry one.
func PocketOf(object *goja.Object) (pocket *Pocket, ordinary bool) {
	f, self := findObjectFields(), implementationOf(object)
	if !f.isOrdinary(self) {
		return nil, false
	}
	class := *f.class.in(self.data)
	if unsafe.StringData(class) == f.ownClass {
		return nil, true
	}
	if class != plainClass {
		return nil, false
	}
	return (*Pocket)(unsafe.Pointer(unsafe.StringData(class))), true
}

// A Callable is the entry point of a function.
type Callable interface {
	Call(goja.FunctionCall) goja.Value
}

type nativeEntry native

func (n nativeEntry) Call(call goja.FunctionCall) goja.Value { return n(call) }

// EntryOf returns the entry point of the usual kinds of function, or nil.
// Unlike goja's Export it allocates nothing.
func EntryOf(function *goja.Object) Callable {
	if f, self := findObjectFields(), implementationOf(function); self.kind == f.nativeKind {
		if call := *f.nativeCall.in(self.data); call != nil {
			return nativeEntry(call)
		}
	}
	// Any interface type with methods has the layout of goja's private one.
	entry, _ := any(*(*Callable)(unsafe.Pointer(function))).(Callable)
	return entry
}

// ASCII converts a string that is known to have only ASCII characters.
func ASCII(text string) (value goja.Value) {
	*(*implementation)(unsafe.Pointer(&value)) = implementation{findObjectFields().asciiTable, unsafe.Pointer(&text)}
	return value
}
