package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

type privateMembers struct {
	brand    *gojaabi.PrivateBrand
	elements *gojaabi.PrivateElements
}

// Private returns the members that the object has from a class, or nil.
func (o *Object) Private(brand *gojaabi.PrivateBrand) *gojaabi.PrivateElements {
	if o.rare != nil {
		for _, members := range o.rare.private {
			if members.brand == brand {
				return members.elements
			}
		}
	}
	return nil
}

// GetPrivateEnv is Private or, with create, gives the object a class's members.
func (o *Object) GetPrivateEnv(brand *gojaabi.PrivateBrand, create bool) *gojaabi.PrivateElements {
	existing := o.Private(brand)
	if !create {
		return existing
	}
	if existing != nil {
		o.refuse(true, "Cannot initialize private members twice on the same object")
	}

	block := new(struct {
		rare     rareParts
		first    [1]privateMembers
		elements gojaabi.PrivateElements
	})
	if o.rare == nil {
		o.rare = &block.rare
	}
	if o.rare.private == nil {
		o.rare.private = block.first[:0]
	}
	block.elements.Fields = make([]Value, brand.NumFields)
	o.rare.private = append(o.rare.private, privateMembers{brand, &block.elements})
	return &block.elements
}

// A Pocket holds the Go states of an object, out of the reach of scripts.
type Pocket struct {
	// Partial says that the owner has more states to gain, if anybody looks for them.
	Partial bool
	Owner   *goja.Object
	States  []any
	inline  [3]any
}

// NewPocket returns an empty pocket, and whether it is now on the object. Only an object of ours can carry one.
func NewPocket(owner *goja.Object) (pocket *Pocket, carried bool) {
	pocket = new(Pocket)
	pocket.init(owner)

	o := RealmOf(owner).Adopt(owner)
	if o != nil {
		o.rareParts().pocket = pocket
	}
	return pocket, o != nil
}

func (p *Pocket) init(owner *goja.Object) { p.Owner, p.States = owner, p.inline[:0] }

// NewCarrier makes a plain object and its empty pocket, in one allocation.
func (r *Realm) NewCarrier(prototype *goja.Object) *goja.Object {
	block := new(struct {
		Object
		rare   rareParts
		pocket Pocket
	})
	object := block.Init(r, &block.Object, prototype)
	block.pocket.init(object)
	block.rare.pocket, block.Object.rare = &block.pocket, &block.rare
	return object
}

// PocketOf returns the pocket that an object carries or nil, and whether it could carry one.
func PocketOf(object *goja.Object) (pocket *Pocket, ordinary bool) {
	o := Of(object)
	switch {
	case o == nil:
		return nil, gojaabi.FamilyOf(object) != gojaabi.OtherFamily
	case o.rare == nil:
		return nil, true
	}
	return o.rare.pocket, true
}
