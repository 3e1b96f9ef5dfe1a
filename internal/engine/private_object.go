package engine

import (
	"unsafe"

	"github.com/dop251/goja"
)

// This file gives bindings cheaper forms of three things that they do all the time:
// keeping Go state on an object, calling a function, and making a string. The layouts
// that it relies on are checked in private.go.

const plainClass = "Object"

// carrierOf returns the ordinary part of a plain or guarded object, and else nil.
func carrierOf(object *goja.Object) *ordinaryObject {
	if kind := implementationOf(object).kind; kind == kinds.plain || kind == kinds.guarded {
		return ordinaryPart(object)
	}
	return nil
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

	self := carrierOf(owner)
	if self == nil || self.class != plainClass {
		return pocket, false
	}
	copy(pocket.class[:], plainClass)
	self.class = unsafe.String(&pocket.class[0], len(pocket.class))
	return pocket, true
}

// PocketOf returns the pocket that an object carries or nil, and whether it could
// carry one.
func PocketOf(object *goja.Object) (pocket *Pocket, ordinary bool) {
	self := carrierOf(object)
	if self == nil {
		return nil, false
	}
	class := self.class
	if unsafe.StringData(class) == unsafe.StringData(kinds.plainClass) {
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
	if implementationOf(function).kind == kinds.native {
		if call := behaviourOf(function).call; call != nil {
			return nativeEntry(call)
		}
	}
	// Any interface type with methods has the layout of goja's private one.
	entry, _ := any(*(*Callable)(unsafe.Pointer(function))).(Callable)
	return entry
}

// ASCII converts a string that is known to have only ASCII characters.
func ASCII(text string) goja.Value { return valueOfKind(kinds.ascii, text) }
