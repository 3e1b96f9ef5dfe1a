package events

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An emitter's listeners live in a Go slice, which is searched in order, or in
// the script-visible _events object.

// manyEvents is the number of names above which hashing beats searching.
const manyEvents = 64

func (e *Emitter) find(k key) *entry {
	for i := range e.entries {
		if e.entries[i].key == k {
			return &e.entries[i]
		}
	}
	return nil
}

func (e *Emitter) load(k key) []*Listener {
	if e.exposed {
		return e.loadExposed(k)
	}
	if found := e.find(k); found != nil {
		return found.listeners
	}
	return nil
}

func (e *Emitter) store(k key, listeners []*Listener) {
	if e.exposed {
		e.storeExposed(k, listeners)
		return
	}
	switch found := e.find(k); {
	case len(listeners) == 0:
		e.entries = slices.DeleteFunc(e.entries, func(other entry) bool { return other.key == k })
	case found != nil:
		found.listeners = listeners
		found.warned = found.warned && len(listeners) > 1
	default:
		if len(e.entries) == 1 { // An emitter with more is usually a stream, with several.
			e.entries = slices.Grow(e.entries, 3)
		}
		e.entries = append(e.entries, entry{key: k, listeners: listeners})
		if len(e.entries) > manyEvents {
			e.expose()
		}
	}
}

// insert adds a listener, and returns how many the event then has.
func (e *Emitter) insert(k key, l *Listener, prepend bool) int {
	if e.exposed && !prepend {
		if list, ok := e.exposedValue(k).(*jsbind.Object); ok && jsbind.IsArray(list) {
			return int(e.Realm.Invoke(list, "push", l.raw(e, k)).ToInteger())
		}
	}
	listeners := e.load(k)
	switch {
	case len(listeners) == 0:
		l.alone[0] = l
		listeners = l.alone[:]
	case prepend:
		listeners = append([]*Listener{l}, listeners...)
	default:
		listeners = append(listeners, l)
	}
	e.store(k, listeners)
	return len(listeners)
}

// markWarned reports whether this is the first leak warning for the event.
func (e *Emitter) markWarned(k key) (first bool) {
	if !e.exposed {
		found := e.find(k)
		if found == nil || found.warned {
			return false
		}
		found.warned = true
		return true
	}
	list, ok := e.exposedValue(k).(*jsbind.Object)
	if !ok || jsbind.Truthy(list.Get("warned")) {
		return false
	}
	jsbind.Set(list, "warned", e.Realm.Bool(true))
	return true
}

func (e *Emitter) keys() []key {
	var keys []key
	for _, entry := range e.entries {
		keys = append(keys, entry.key)
	}
	if e.exposed {
		table := e.table()
		for _, name := range table.Keys() {
			keys = append(keys, key{name: name})
		}
		for _, symbol := range table.Symbols() {
			keys = append(keys, key{symbol: symbol})
		}
	}
	// Strings come before symbols, as among an object's keys.
	slices.SortStableFunc(keys, func(a, b key) int { return a.rank() - b.rank() })
	return keys
}

func (k key) rank() int {
	if k.symbol != nil {
		return 1
	}
	return 0
}

// expose moves the listeners into an own _events property.
func (e *Emitter) expose() *jsbind.Object {
	entries := e.entries
	e.adopt(e.Realm.CreateObject(nil))
	for _, entry := range entries {
		e.storeExposed(entry.key, entry.listeners)
		if entry.warned {
			e.markWarned(entry.key)
		}
	}
	return e.table()
}

func (e *Emitter) adopt(table jsbind.Value) {
	e.entries, e.exposed = nil, true
	jsbind.Define(e.Object, "_events", table)
}

func (e *Emitter) table() *jsbind.Object {
	table, ok := e.Lookup("_events").(*jsbind.Object)
	if !ok {
		table = e.Realm.CreateObject(nil)
		e.adopt(table)
	}
	return table
}

func (e *Emitter) exposedValue(k key) jsbind.Value {
	if k.symbol != nil {
		return e.table().GetSymbol(k.symbol)
	}
	return e.table().Get(k.name)
}

func (e *Emitter) loadExposed(k key) []*Listener {
	value := e.exposedValue(k)
	values := []jsbind.Value{value}
	if jsbind.IsArray(value) {
		values = jsbind.Items(value.(*jsbind.Object))
	}
	var listeners []*Listener
	for _, value := range values {
		if fn, ok := jsbind.AsFunc(value); ok {
			listeners = append(listeners, &Listener{fn: fn})
		}
	}
	return listeners
}

// shiftExposed removes a listener in place if it is the first of many, and reports whether it was.
func (e *Emitter) shiftExposed(k key, l *Listener) bool {
	list, ok := e.exposedValue(k).(*jsbind.Object)
	ok = ok && jsbind.IsArray(list) && list.GetIdx(2) != nil && list.GetIdx(0) == jsbind.Value(l.wrapper)
	if ok {
		e.Realm.Invoke(list, "shift")
	}
	return ok
}

func (e *Emitter) storeExposed(k key, listeners []*Listener) {
	var value jsbind.Value
	if len(listeners) == 1 {
		value = listeners[0].raw(e, k)
	} else if len(listeners) > 1 {
		list := e.rawArray(k, listeners)
		if warned := jsbind.Get(e.exposedValue(k), "warned"); warned.ToBoolean() {
			jsbind.Set(list, "warned", warned)
		}
		value = list
	}
	table := e.table()
	switch {
	case value == nil && k.symbol != nil:
		e.Realm.Check(table.DeleteSymbol(k.symbol))
	case value == nil:
		e.Realm.Check(table.Delete(k.name))
	case k.symbol != nil:
		e.Realm.Check(table.DefineDataPropertySymbol(k.symbol, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	default:
		jsbind.Define(table, k.name, value)
	}
}

func (e *Emitter) rawArray(k key, listeners []*Listener) *jsbind.Object {
	functions := make([]jsbind.Value, len(listeners))
	for i, l := range listeners {
		functions[i] = l.raw(e, k)
	}
	return e.Realm.NewArray(functions...)
}
