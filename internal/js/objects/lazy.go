package objects

import "github.com/dop251/goja"

// A lazyEntry stands in a dictionary's slot until the property is first used.
type lazyEntry struct {
	Value
	make       func(*goja.Runtime) Value
	enumerable bool
}

// DefineLazy adds a property whose entry is made on first use.
func (o *Object) DefineLazy(key Key, enumerable bool, make func(*goja.Runtime) Value) {
	o.makeDictionary()
	o.store(key, &lazyEntry{make: make, enumerable: enumerable})
}

// Amend calls change with the value of a data property, now or when that is first made.
func (o *Object) Amend(key Key, change func(Value)) {
	o.makeSlots()
	entry := o.slots[o.shape.find(key)]
	lazy, isLazy := entry.(*lazyEntry)
	if !isLazy {
		change(dataOf(entry))
		return
	}
	makeOriginal := lazy.make
	lazy.make = func(vm *goja.Runtime) Value {
		made := makeOriginal(vm)
		change(dataOf(made))
		return made
	}
}

// Keep returns a way to get the object that a built-in property starts with, even after a
// script has replaced it. That is still made only when first wanted.
func (o *Object) Keep(key Key) func() *goja.Object {
	entry := o.slots[o.shape.find(key)]
	original := dataOf(entry)
	lazy, isLazy := entry.(*lazyEntry)
	if isLazy {
		makeOriginal := lazy.make
		entry, original = nil, nil
		lazy.make = func(vm *goja.Runtime) Value {
			if entry == nil {
				entry = makeOriginal(vm)
				original = dataOf(entry)
			}
			return entry
		}
	}
	return func() *goja.Object {
		if original == nil {
			lazy.make(o.shape.realm.VM)
		}
		return original.(*goja.Object)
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
