package engine

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// repairEnumeration gives a for…in loop a stand-in for its object, when goja would
// miss the keys inherited from a proxy or would search Object.prototype in vain.
func repairEnumeration(o operation) instruction {
	return step(func(m *machine) {
		if object, ok := (*m.peek(0)).(*goja.Object); ok {
			standIn := m.realm().enumerable(object)
			*m.peek(0) = standIn
		}
		o.exec(m)
	})
}

func (r *Realm) enumerable(object *goja.Object) *goja.Object {
	if table, plain := plainTable(object); plain && object.Prototype() == r.builtins.objectPrototype && !r.objectsInheritKeys() {
		// With the same entries, a property that is deleted meanwhile is still skipped.
		return r.keyHolder(slices.Clone(*table.names), table.entries)
	}
	for link := object; link != nil; link = link.Prototype() {
		if isProxy(link) && link != object {
			return r.inheritedKeys(object)
		}
		if isProxy(link) {
			break
		}
	}
	return object
}

func isProxy(object *goja.Object) bool { return object.ExportType() == reflect.TypeFor[goja.Proxy]() }

// objectsInheritKeys reports whether a script has given Object.prototype an enumerable property.
func (r *Realm) objectsInheritKeys() bool {
	for _, entry := range ordinaryPart(r.builtins.objectPrototype).table().entries {
		if entry != nil && isEnumerable(entry) {
			return true
		}
	}
	return false
}

// inheritedKeys returns an object whose own keys are those that for…in visits.
func (r *Realm) inheritedKeys(object *goja.Object) *goja.Object {
	const maxProxies = 100_000 // A getPrototypeOf trap can make the chain endless.

	var visible []unistring.String
	seen := map[unistring.String]goja.Value{}
	note := func(key string, enumerable bool) {
		name := unistring.NewFromString(key)
		if seen[name] == nil && enumerable {
			visible = append(visible, name)
		}
		seen[name] = goja.Undefined()
	}

	for depth := 0; object != nil; depth++ {
		if depth == maxProxies {
			panic(r.stackOverflow())
		}
		for _, key := range object.Keys() {
			note(key, true)
		}
		for _, key := range object.GetOwnPropertyNames() {
			note(key, false)
		}
		object = object.Prototype()
	}
	return r.keyHolder(visible, seen)
}
