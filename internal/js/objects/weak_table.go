package objects

import (
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A WeakTable is the entries of a WeakMap or a WeakSet. Each is stored in its key, so it goes
// when the key does, even if the value refers to that. The table itself keeps nothing alive.
type WeakTable struct {
	// holders has the keys whose values are worth releasing when the collection goes first.
	holders []weak.Pointer[weakEntries]

	isAbandoned   atomic.Bool
	nextAbandoned *WeakTable
}

// weakEntries is what tables hold for one key. Most keys are in only one.
type weakEntries struct {
	first      *WeakTable
	firstValue Value
	others     map[*WeakTable]Value
	pruneAt    int
}

// abandonedTables is a stack of the tables whose collections have been collected. The collector's
// goroutine adds to it, and must not keep a realm alive by that.
type abandonedTables struct{ top atomic.Pointer[WeakTable] }

// NewWeakTable makes the table of a collection.
func (r *Realm) NewWeakTable(collection *goja.Object) *WeakTable {
	r.ReleaseWeakValues()
	if r.abandoned == nil {
		r.abandoned = new(abandonedTables)
	}
	table := new(WeakTable)
	runtime.AddCleanup(collection, r.abandoned.add, table)
	return table
}

func (a *abandonedTables) add(table *WeakTable) {
	table.isAbandoned.Store(true)
	for {
		table.nextAbandoned = a.top.Load()
		if a.top.CompareAndSwap(table.nextAbandoned, table) {
			return
		}
	}
}

// ReleaseWeakValues removes from their keys the entries of collections that have gone. Call it now and then.
func (r *Realm) ReleaseWeakValues() {
	if r.abandoned == nil || r.abandoned.top.Load() == nil {
		return
	}
	for table := r.abandoned.top.Swap(nil); table != nil; {
		for _, holder := range table.holders {
			holder.Value().remove(table)
		}
		next := table.nextAbandoned
		table.holders, table.nextAbandoned = nil, nil
		table = next
	}
}

func (o *Object) weakEntries() *weakEntries {
	if o.rare == nil {
		return nil
	}
	return o.rare.weak
}

// Get gives nil if there is no such entry. The table may be nil.
func (t *WeakTable) Get(key *Object) Value {
	switch entries := key.weakEntries(); {
	case entries == nil || t == nil:
		return nil
	case entries.first == t:
		return entries.firstValue
	default:
		return entries.others[t]
	}
}

// Set adds or replaces an entry.
func (t *WeakTable) Set(key *Object, value Value) {
	if key.weakEntries() == nil {
		key.rareParts().weak = new(weakEntries)
	}
	if takesMemory(value) && !takesMemory(t.Get(key)) {
		t.noteHolder(key.rare.weak)
	}
	key.rare.weak.store(t, value)
}

func takesMemory(value Value) bool {
	return IsObject(value) || gojaabi.IsString(value) || value != nil && goja.IsBigInt(value)
}

// noteHolder keeps the list in proportion to the entries that are left.
func (t *WeakTable) noteHolder(entries *weakEntries) {
	const few = 8
	if len(t.holders) == cap(t.holders) && len(t.holders) >= few {
		kept := make(map[*weakEntries]bool) // A key that is deleted and set again is listed again.
		t.holders = slices.DeleteFunc(t.holders, func(holder weak.Pointer[weakEntries]) bool {
			live := holder.Value()
			isStale := live == nil || kept[live] || !live.has(t)
			kept[live] = true
			return isStale
		})
		t.holders = slices.Grow(t.holders, len(t.holders))
	}
	t.holders = append(t.holders, weak.Make(entries))
}

// Delete reports whether there was an entry. The table may be nil.
func (t *WeakTable) Delete(key *Object) bool {
	if t.Get(key) == nil {
		return false
	}
	key.rare.weak.remove(t)
	return true
}

func (e *weakEntries) has(table *WeakTable) bool { return e.first == table || e.others[table] != nil }

func (e *weakEntries) store(table *WeakTable, value Value) {
	isFirstFree := e.first == nil || e.first.isAbandoned.Load()
	if e.first == table || isFirstFree && !e.has(table) {
		e.first, e.firstValue = table, value
		return
	}
	if e.others == nil {
		e.others = map[*WeakTable]Value{}
	}
	if len(e.others) >= e.pruneAt {
		maps.DeleteFunc(e.others, func(other *WeakTable, _ Value) bool { return other.isAbandoned.Load() })
		e.pruneAt = 2 * (len(e.others) + 1)
	}
	e.others[table] = value
}

// remove does nothing if e is nil.
func (e *weakEntries) remove(table *WeakTable) {
	switch {
	case e == nil:
	case e.first == table:
		e.first, e.firstValue = nil, nil
	default:
		delete(e.others, table)
	}
}
