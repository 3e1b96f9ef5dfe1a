package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A lookup is where objects of one shape and prototype find a named key.
//
// The shape vouches for the object itself. Its prototypes are watched: a change to the keys or
// methods of any one raises the version of that key's group, and so ends every lookup that it could affect.
type lookup struct {
	shape     *Shape
	prototype *goja.Object
	method    *goja.Object // The property, if that is an inherited function.
	holder    *Object      // Nil if the property is the object's own.
	index     int32        // Of the slot, or -1 if there is no such property.
	version   uint32
}

const keyGroups = 128

func (k Key) group() uint32 { return k.hash() % keyGroups }

func (l *lookup) holds(shape *Shape, prototype *goja.Object, version uint32) bool {
	return l.shape == shape && l.prototype == prototype && l.version == version
}

// entry returns nil if there is no such property.
func (l *lookup) entry(o *Object) Value {
	switch {
	case l.holder != nil:
		return l.holder.slots[l.index]
	case l.index < 0:
		return nil
	case int(l.index) >= len(o.slots):
		o.makeSlots()
	}
	return o.slots[l.index]
}

// A lookupTable remembers recent lookups, for the places that meet many shapes.
// It starts small, so that a runtime that does little stays so.
type lookupTable struct {
	entries []keyedLookup
	misses  int
}

type keyedLookup struct {
	lookup
	key Key
}

func (t *lookupTable) place(hash uint32) *keyedLookup {
	const fewest, most = 16, 2048
	if size := len(t.entries); t.misses >= 4*size && size < most {
		t.entries, t.misses = make([]keyedLookup, min(max(4*size, fewest), most)), 0
	}
	return &t.entries[uint64(hash)*uint64(len(t.entries))>>32]
}

// lookUp returns nil if the answer cannot be remembered, as when a proxy is in the way.
// The result is good until the next call.
func (r *Realm) lookUp(o *Object, key Key, hash uint32) *lookup {
	const goldenRatio = 0x9e3779b1

	mixed := (hash + o.shape.id*7919 + uint32(gojaabi.Address(o.prototype)>>4)) * goldenRatio
	known := r.lookups.place(mixed)
	if !known.holds(o.shape, o.prototype, r.versions[hash%keyGroups]) || known.key != key {
		r.lookups.misses++
		found, ok := r.search(o, key)
		if !ok {
			return nil
		}
		known.lookup, known.key = found, key
	}
	return &known.lookup
}

func (r *Realm) search(o *Object, key Key) (found lookup, ok bool) {
	if !r.mayRemember(o.Value()) || o.prototype != nil && !r.mayRemember(o.prototype) {
		return found, false
	}
	holder := o
	index := holder.shape.find(key)
	for index < 0 && holder.asArrayLength(key) == nil && holder.prototype != nil {
		holder = r.Adopt(holder.prototype)
		if holder == nil || !r.mayRemember(holder.Value()) {
			return found, false
		}
		holder.watch()
		index = holder.shape.find(key)
	}
	if holder.asArrayLength(key) != nil {
		return found, false
	}
	if index >= 0 && holder.isUnmade(index) {
		holder.entry(index)
		return r.search(o, key) // Making it may have changed anything.
	}

	o.shape.remembered = true
	found = lookup{shape: o.shape, prototype: o.prototype, index: int32(index), version: r.versions[key.group()]}
	if index >= 0 && holder != o {
		found.holder = holder
		if data := gojaabi.DataOf(holder.slots[index]); IsCallable(data) {
			found.method = data.(*goja.Object)
		}
	}
	return found, true
}

func (o *Object) isUnmade(index int) bool {
	if index >= len(o.slots) {
		return true
	}
	_, isLazy := o.slots[index].(*lazyEntry)
	return isLazy
}

func (o *Object) watch() {
	if !o.shape.watched {
		o.makeDictionary().watched = true
	}
}

func (o *Object) getRemembered(key Key) Value {
	found := o.shape.realm.lookUp(o, key, key.hash())
	if found == nil {
		return o.Get(key, nil)
	}
	if entry := found.entry(o); entry != nil {
		return ValueOf(entry, o.Value())
	}
	return nil
}

// GetRemembered is Get for a key that is likely to be read again from objects like this one.
func (k Key) GetRemembered(object *goja.Object) Value {
	if o := Of(object); o != nil && !k.IsIndex() {
		return o.getRemembered(k)
	}
	return k.Get(object, nil)
}

// GetComputed is Get, made quick for an object's own data.
func (o *Object) GetComputed(key Key) Value {
	if key.IsIndex() || o.shape.family != gojaabi.PlainFamily {
		return o.Get(key, nil)
	}
	if index := o.shape.find(key); index >= 0 {
		return ValueOf(o.entry(index), o.Value())
	}
	if o.prototype == nil {
		return nil
	}
	return key.Get(o.prototype, o.Value())
}

// SetComputed is Set, made quick for a key that objects like this one often have or gain.
func (o *Object) SetComputed(key Key, value Value, throw bool) bool {
	if child := o.shape.knownChild(key); child != nil && !key.IsIndex() {
		if found := o.shape.realm.lookUp(o, key, key.hash()); found != nil && found.index < 0 && len(o.slots) == o.shape.count {
			o.shape = child
			o.appendSlot(value)
			return true
		}
	}
	return o.Set(key, value, throw)
}
