package objects

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Fields is properties that every instance of a native class has as its own.
//
// Most are accessors, whose entries are the same for all. So an instance that has nothing
// else borrows its slots, and gets a copy only when it changes or gains a property.
type Fields struct {
	keys    []Key
	entries []Value
	known   []addition
}

// An addition is what Fields does to the objects of one shape.
type addition struct {
	before, after *Shape
	borrows       bool    // It is for objects that have no slots of their own.
	entries       []Value // For the keys that such an object lacks.
	lent          []Value // All the slots, or nil if they cannot be shared.
}

// maxAdditions bounds the shapes that are remembered.
const maxAdditions = 16

// Include adds a property. It must come before any AddTo.
func (f *Fields) Include(key Key, entry Value) {
	f.keys, f.entries = append(f.keys, key), append(f.entries, entry)
}

// AddTo gives an object those of the properties that it lacks.
func (f *Fields) AddTo(o *Object) {
	for i := range f.known {
		if known := &f.known[i]; known.before == o.shape && known.borrows == o.canBorrowSlots() {
			known.apply(o)
			return
		}
	}

	switch {
	case !o.shape.extensible:
	case o.shape.dictionary || o.shape.family != gojaabi.PlainFamily || len(f.known) == maxAdditions || !o.Realm().IsFirst():
		for i, key := range f.keys {
			if !o.HasOwn(key) {
				o.addSlot(key, f.entries[i], maxSharedKeys)
			}
		}
	default:
		f.known = append(f.known, f.additionFor(o))
		f.known[len(f.known)-1].apply(o)
	}
}

func (f *Fields) additionFor(o *Object) addition {
	added := addition{before: o.shape, after: o.shape, borrows: o.canBorrowSlots()}
	for i, key := range f.keys {
		if !o.HasOwn(key) {
			added.after, added.entries = added.after.child(key), append(added.entries, f.entries[i])
		}
	}

	isData := func(entry Value) bool { return gojaabi.DataOf(entry) != nil }
	if len(added.entries) > 0 && added.borrows && !slices.ContainsFunc(added.entries, isData) {
		added.lent = slices.Clip(slices.Concat(o.slots, added.entries))
		added.after = added.after.derive()
		added.after.lent = &added.lent[0]
	}
	return added
}

func (a *addition) apply(o *Object) {
	if a.lent != nil {
		o.shape, o.slots = a.after, a.lent
		return
	}
	o.shape, o.slots = a.after, append(o.slots, a.entries...)
}

func (o *Object) canBorrowSlots() bool { return cap(o.slots) == 0 || o.borrowsSlots() }

func (o *Object) borrowsSlots() bool { return len(o.slots) > 0 && &o.slots[0] == o.shape.lent }

// ownSlots comes before any change to a slot that may hold an accessor.
func (o *Object) ownSlots() {
	o.makeSlots()
	if o.borrowsSlots() {
		o.slots = slices.Clone(o.slots)
	}
}
