package objects

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A lazyEntry stands in a dictionary's slot until the property is first used. It never changes,
// since runtimes may share it.
type lazyEntry struct {
	Value
	make       gojaabi.Maker
	enumerable bool

	// isReplaceable says that it is writable and configurable data, which need not be made in order to be replaced.
	isReplaceable bool
}

// DefineLazy adds a hidden property whose entry is made on first use, even if that is to replace it.
func (o *Object) DefineLazy(key Key, make gojaabi.Maker) {
	o.makeDictionary()
	o.store(key, &lazyEntry{make: make})
}

// DefineLazyData adds a writable property whose value is built when it is first read. A nil result is undefined.
func (o *Object) DefineLazyData(key Key, enumerable bool, build func() Value) {
	o.makeDictionary()
	o.store(key, &lazyEntry{enumerable: enumerable, isReplaceable: true, make: func(*goja.Runtime) Value {
		return writableEntry(gojaabi.OrUndefined(build()), enumerable)
	}})
}

func writableEntry(value Value, enumerable bool) Value {
	if enumerable {
		return value
	}
	return Hidden(value)
}

// forgoLazy comes before a change that replaces the value of a property.
func (o *Object) forgoLazy(key Key) {
	if !o.shape.dictionary || key.IsIndex() {
		return
	}
	if index := o.shape.find(key); index >= 0 && index < len(o.slots) {
		if lazy, isLazy := o.slots[index].(*lazyEntry); isLazy && lazy.isReplaceable {
			o.slots[index] = writableEntry(gojaabi.Undefined, lazy.enumerable)
		}
	}
}

// Reserve makes the object a dictionary with room for so many more properties.
func (o *Object) Reserve(count int) {
	o.makeSlots()
	table := o.makeDictionary().ownTable()
	table.keys, o.slots = slices.Grow(table.keys, count), slices.Grow(o.slots, count)
}

// Amend calls change with the value of a data property, now or when that is first made.
func (o *Object) Amend(key Key, change func(Value)) {
	o.makeSlots()
	slot := &o.slots[o.shape.find(key)]
	lazy, isLazy := (*slot).(*lazyEntry)
	if !isLazy {
		change(gojaabi.DataOf(*slot))
		return
	}
	*slot = &lazyEntry{enumerable: lazy.enumerable, isReplaceable: lazy.isReplaceable, make: func(vm *goja.Runtime) Value {
		made := lazy.make(vm)
		change(gojaabi.DataOf(made))
		return made
	}}
}

// AmendTypedArrays calls change with the prototype that all typed arrays share, now or when the
// first of their classes is made.
func (r *Realm) AmendTypedArrays(change func(prototype *Object)) {
	changed := false
	changeOnce := func(class Value) {
		if !changed {
			changed = true
			change(r.Adopt(Member(class.(*goja.Object), "prototype").Prototype()))
		}
	}
	for t := range gojaabi.ElementTypes {
		r.Global.Amend(StringKey(t.Class()), changeOnce)
	}
}

// Keep returns a way to get the object that a built-in property starts with, even after a
// script has replaced it. That is still made only when first wanted.
func (o *Object) Keep(key Key) func() *goja.Object {
	var original *goja.Object
	o.Amend(key, func(made Value) { original = made.(*goja.Object) })
	return func() *goja.Object {
		if original == nil {
			o.Own(key) // Nothing can replace or delete it without making it.
		}
		return original
	}
}

// entry reads a slot.
func (o *Object) entry(index int) Value {
	o.makeSlots()
	entry := o.slots[index]
	if lazy, isLazy := entry.(*lazyEntry); isLazy {
		return o.makeEntry(o.shape.table.keys[index].key(), lazy)
	}
	return entry
}

func (o *Object) makeEntry(key Key, lazy *lazyEntry) Value {
	made := lazy.make(o.shape.realm.VM)
	if r := o.shape.realm; o == r.Global && gojaabi.DataOf(made) != nil {
		r.originals[key.name] = gojaabi.DataOf(made)
	}
	index := o.shape.find(key) // Making it may have run anything.
	if index < 0 {
		return made
	}
	if _, stillLazy := o.slots[index].(*lazyEntry); stillLazy {
		o.slots[index] = made
	}
	return o.slots[index]
}

func (o *Object) makeSlots() {
	if len(o.slots) < o.shape.count {
		o.slots = o.Self().(ownProperties).OwnProperties()
	}
}
