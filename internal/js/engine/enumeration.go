package engine

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A for…in loop of goja's misses the keys that are inherited from a proxy, and makes
// a set of every name on the prototype chain. Both kinds of object get a cursor of ours.

// A keyCursor skips the names that have lost their entry since the loop began.
type keyCursor struct {
	names   []unistring.String
	entries map[unistring.String]goja.Value
}

func (c *keyCursor) next() goja.Value {
	for len(c.names) > 0 {
		name := c.names[0]
		c.names = c.names[1:]
		if entry := c.entries[name]; entry != nil && isEnumerable(entry) {
			return nameValue(name)
		}
	}
	return nil
}

// keysOf returns a cursor for a for…in loop, or nil to leave the loop to goja.
func (r *Realm) keysOf(value goja.Value) cursor {
	object, ok := value.(*goja.Object)
	if !ok || IsProxy(object) {
		return nil
	}

	inherits := false
	for link := object.Prototype(); link != nil; link = link.Prototype() {
		if IsProxy(link) {
			return r.inheritedKeys(object)
		}
		inherits = inherits || r.mayHaveKeys(link)
	}
	if table, plain := orderedTable(object); plain && !inherits {
		return &keyCursor{slices.Clone(*table.names), table.entries}
	}
	return nil
}

func (r *Realm) mayHaveKeys(object *goja.Object) bool {
	if !r.isOrdinary(object) {
		return true
	}
	for _, entry := range ordinaryPart(object).table().entries {
		if entry != nil && isEnumerable(entry) {
			return true
		}
	}
	return false
}

func (r *Realm) inheritedKeys(object *goja.Object) cursor {
	const maxProxies = 100_000 // A getPrototypeOf trap can make the chain endless.

	keys := &keyCursor{entries: map[unistring.String]goja.Value{}}
	note := func(key string, enumerable bool) {
		name := unistring.NewFromString(key)
		if keys.entries[name] == nil && enumerable {
			keys.names = append(keys.names, name)
		}
		keys.entries[name] = goja.Undefined()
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
	return keys
}
