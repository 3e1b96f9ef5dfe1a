package objects

import "github.com/gonode/gonode/internal/js/gojaabi"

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
