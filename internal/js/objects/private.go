package objects

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// privateMembers is a list of what an object has from each class.
type privateMembers struct {
	brand    *gojaabi.PrivateBrand
	elements gojaabi.PrivateElements
	next     *privateMembers
}

// Private returns the members that the object has from a class, or nil.
func (o *Object) Private(brand *gojaabi.PrivateBrand) *gojaabi.PrivateElements {
	if o.rare != nil {
		for members := o.rare.private; members != nil; members = members.next {
			if members.brand == brand {
				return &members.elements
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
		privateMembers
		rare   rareParts
		fields [2]Value
	})
	if o.rare == nil {
		o.rare = &block.rare
	}
	block.brand, block.next, o.rare.private = brand, o.rare.private, &block.privateMembers
	block.elements.Fields = slices.Grow(block.fields[:0], int(brand.NumFields))[:brand.NumFields]
	return &block.elements
}
