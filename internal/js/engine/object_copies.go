package engine

import (
	"maps"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// goja lists and copies properties through a chain of iterators. An object that has
// only plain data is read straight from its table.

func (r *Realm) repairObjectCopies() {
	object := r.global("Object")
	r.shortcut(object, "keys", r.listing(func(name unistring.String, _ goja.Value) goja.Value { return nameValue(name) }))
	r.shortcut(object, "values", r.listing(func(_ unistring.String, value goja.Value) goja.Value { return value }))
	r.shortcut(object, "entries", r.listing(func(name unistring.String, value goja.Value) goja.Value {
		return r.newArray([]goja.Value{nameValue(name), value})
	}))
	r.wrap(object, "assign", func(call goja.FunctionCall, original native) goja.Value {
		target, ok := call.Argument(0).(*goja.Object)
		if !ok {
			return original(call)
		}
		for i := 1; i < len(call.Arguments); i++ {
			if !r.assignPlainly(target, call.Arguments[i]) {
				return invoke(original, call.This, append([]goja.Value{target}, call.Arguments[i:]...)...)
			}
		}
		return target
	})
}

func (r *Realm) listing(item func(unistring.String, goja.Value) goja.Value) native {
	return func(call goja.FunctionCall) goja.Value {
		table, plain := orderedTable(call.Argument(0))
		if !plain {
			return nil
		}
		items := make([]goja.Value, len(*table.names))
		for i, name := range *table.names {
			entry := table.entries[name]
			if descriptorOf(entry) != nil {
				return nil
			}
			items[i] = item(name, entry)
		}
		return r.newArray(items)
	}
}

// copyableTable returns the table of a plain object that has no symbols, and whose
// properties are all plain data.
func copyableTable(value goja.Value) (propertyTable, bool) {
	table, plain := orderedTable(value)
	if !plain || ordinaryPart(value.(*goja.Object)).hasSymbols() {
		return table, false
	}
	for _, name := range *table.names {
		if descriptorOf(table.entries[name]) != nil {
			return table, false
		}
	}
	return table, true
}

// assignPlainly copies properties if that can run no setter, and reports whether it did.
func (r *Realm) assignPlainly(target *goja.Object, source goja.Value) bool {
	to, plain := plainTable(target)
	from, copyable := copyableTable(source)
	if prototype := r.builtins.objectPrototype; plain && copyable && ordinaryPart(target).canGrowFrom(prototype) {
		for _, name := range *from.names {
			if descriptorOf(to.entries[name]) != nil || ordinaryPart(prototype).table().entries[name] != nil || name == "__proto__" {
				return false
			}
		}
		copyProperties(target, from)
		return true
	}
	return isNullish(source)
}

// copyProperties defines the properties of a copyable table in a plain object.
func copyProperties(target *goja.Object, from propertyTable) {
	self := ordinaryPart(target)
	if len(self.table().entries) == 0 {
		self.setTable(slices.Clone(*from.names), maps.Clone(from.entries))
		return
	}
	for _, name := range *from.names {
		if self.table().entries[name] == nil {
			self.addName(name)
		}
		self.table().entries[name] = from.entries[name]
	}
}

// spreadProperties stands for the instruction that does `...source` in an object literal.
func spreadProperties(o *operation) step {
	return func(m *machine) {
		if from, ok := copyableTable(*m.peek(0)); ok {
			copyProperties((*m.peek(1)).(*goja.Object), from)
			m.drop(1)
			m.goTo(o.pc + 1)
		} else {
			o.exec(m)
		}
	}
}
