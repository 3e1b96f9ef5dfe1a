package engine

import (
	"unsafe"

	"github.com/dop251/goja"
)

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
	pocket = new(Pocket)
	pocket.init(owner)

	self := carrierOf(owner)
	if self == nil || self.class != plainClass {
		return pocket, false
	}
	pocket.placeOn(self)
	return pocket, true
}

// NewCarrier makes a plain object and its empty pocket, in one allocation.
func NewCarrier(vm *goja.Runtime, prototype *goja.Object) *goja.Object {
	block := new(struct {
		handle objectHandle
		self   ordinaryObject
		pocket Pocket
	})
	object := block.handle.become(vm, kinds.plain, plainClass, &block.self, prototype)
	block.pocket.init(object)
	block.pocket.placeOn(&block.self)
	return object
}

func (p *Pocket) init(owner *goja.Object) { p.Owner, p.States = owner, p.inline[:0] }

func (p *Pocket) placeOn(self *ordinaryObject) {
	copy(p.class[:], plainClass)
	self.class = unsafe.String(&p.class[0], len(p.class))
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
