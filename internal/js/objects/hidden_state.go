package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A HiddenState holds the Go states of an object, out of the reach of scripts.
type HiddenState struct {
	// Partial says that the owner has more states to gain, if anybody looks for them.
	Partial bool
	Owner   *goja.Object
	States  []any
	inline  [3]any
}

// NewHiddenState returns empty hidden state, and whether it is now on the object. Only an object of ours can carry it.
func NewHiddenState(owner *goja.Object) (hidden *HiddenState, carried bool) {
	hidden = new(HiddenState)
	hidden.init(owner)

	o := RealmOf(owner).Adopt(owner)
	if o != nil {
		o.rareParts().hidden = hidden
	}
	return hidden, o != nil
}

func (h *HiddenState) init(owner *goja.Object) { h.Owner, h.States = owner, h.inline[:0] }

// A Carrier is the memory of a plain object that has hidden state. One allocation can hold it and that state.
type Carrier struct {
	object Object
	rare   rareParts
	hidden HiddenState
}

// Init makes the object, whose hidden state is empty.
func (c *Carrier) Init(r *Realm, prototype *goja.Object) *goja.Object {
	object := c.object.Init(r, &c.object, prototype)
	c.hidden.init(object)
	c.rare.hidden, c.object.rare = &c.hidden, &c.rare
	return object
}

// NewCarrier makes a plain object and its empty hidden state.
func (r *Realm) NewCarrier(prototype *goja.Object) *goja.Object {
	return new(Carrier).Init(r, prototype)
}

// CarriedBy returns the hidden state that a value has in itself, or nil.
func CarriedBy(value Value) *HiddenState {
	if object, ok := value.(*goja.Object); ok && object != nil {
		if o := Of(object); o != nil && o.rare != nil {
			return o.rare.hidden
		}
	}
	return nil
}

// HiddenStateOf returns the hidden state that an object carries or nil, and whether it could carry it.
func HiddenStateOf(object *goja.Object) (hidden *HiddenState, ordinary bool) {
	o := Of(object)
	switch {
	case o == nil:
		return nil, gojaabi.FamilyOf(object) != gojaabi.OtherFamily
	case o.rare == nil:
		return nil, true
	}
	return o.rare.hidden, true
}
