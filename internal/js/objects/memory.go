package objects

import (
	"iter"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// largeAllocation is the size from which a script can allocate faster than sampling would notice.
const largeAllocation = 1 << 10

// ValueSize is the bytes that one element of an array takes.
const ValueSize = 16

// LimitMemory makes the realm call admit before a large allocation. That does not return if
// there is no room.
func (r *Realm) LimitMemory(limit int64, admit func(bytes int64)) {
	r.memoryLimit, r.admit = float64(limit), admit
}

// Reserve comes before an allocation whose size a script chose.
func (r *Realm) Reserve(bytes float64) {
	if bytes >= largeAllocation && r.admit != nil {
		r.admit(int64(min(bytes, 1<<62)))
	}
}

// Building makes an array that only Go code holds count towards the realm's size, while scripts
// supply its elements. A deferred Built must follow.
func (r *Realm) Building(array *Array) { r.building = append(r.building, array) }

// Built undoes the last Building.
func (r *Realm) Built() {
	last := len(r.building) - 1
	r.building[last], r.building = nil, r.building[:last]
}

// NewHolder makes an anonymous native function whose closure keeps something, which a walk could not see.
func (r *Realm) NewHolder(length int, held any, call gojaabi.Native) *goja.Object {
	f := &Native{Behaviour: gojaabi.Behaviour{Call: call}, length: int32(length), Holds: held}
	return f.Init(r, f, r.FunctionPrototype.Value(), false)
}

// A heap snapshot reads an object with the following, which make no lazy property and run no script.

// HeldProperties goes through the entries of the properties that have a name or a symbol.
func (o *Object) HeldProperties() iter.Seq2[Key, Value] {
	return func(yield func(Key, Value) bool) {
		for i, entry := range o.slots[:min(len(o.slots), o.shape.count)] {
			if entry != nil && !yield(o.shape.table.keys[i].key(), entry) {
				return
			}
		}
	}
}

// HeldElements goes through the entries of the properties that have an index.
func (o *Object) HeldElements() iter.Seq2[int, Value] {
	var held elements
	if array := ArrayOf(o.Value()); array != nil {
		held = array.elements
	} else if o.rare != nil && o.rare.elements != nil {
		held = *o.rare.elements
	}
	return func(yield func(int, Value) bool) {
		for index, entry := range held.dense {
			if !yield(index, entry) {
				return
			}
		}
		if held.extra == nil {
			return
		}
		for index, entry := range held.extra.sparse {
			if !yield(int(index), entry) {
				return
			}
		}
	}
}

// HeldPrivate goes through the private fields, by class.
func (o *Object) HeldPrivate() iter.Seq2[*gojaabi.PrivateBrand, []Value] {
	return func(yield func(*gojaabi.PrivateBrand, []Value) bool) {
		if o.rare == nil {
			return
		}
		for members := o.rare.private; members != nil; members = members.next {
			if !yield(members.brand, members.elements.Fields) {
				return
			}
		}
	}
}
