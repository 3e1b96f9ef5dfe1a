package objects

import (
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A blueprint is how one of goja's built-in objects, such as Array.prototype, starts out once it
// has been adopted. It never changes, and all runtimes share it.
type blueprint struct {
	table keyTable
	slots []Value // Each is a lazyEntry.
}

var blueprints sync.Map // By template.

func blueprintOf(template *gojaabi.Template, family gojaabi.Family) *blueprint {
	if known, found := blueprints.Load(template); found {
		return known.(*blueprint)
	}
	b := &blueprint{table: keyTable{keys: make([]tableKey, 0, template.Len()), isShared: true}}
	entries := make([]lazyEntry, 0, template.Len())
	b.slots = make([]Value, 0, template.Len())
	template.Visit(func(name unistring.String, symbol *goja.Symbol, maker gojaabi.Maker) {
		if family == gojaabi.ArrayFamily && name == lengthKey.name {
			return
		}
		entries = append(entries, lazyEntry{make: maker})
		b.slots = append(b.slots, &entries[len(entries)-1])
		b.table.add(Key{name: name, symbol: symbol})
	})
	if len(b.slots) > fewKeys {
		b.table.index()
	}
	blueprints.Store(template, b)
	return b
}

func (o *Object) takeBlueprint(b *blueprint, parts *gojaabi.Parts) {
	shape := o.makeDictionary()
	shape.table, shape.count, o.slots = &b.table, len(b.slots), slices.Clone(b.slots)
	for name, entry := range parts.Made() {
		if index := shape.find(NameKey(name)); index >= 0 {
			o.slots[index] = entry
		}
	}
}
