package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A site is what the inline caches have in common: a place in the code that names a property.
type site struct {
	// Objects of this shape have the property in that slot.
	shape *Shape
	index int

	realm   *Realm
	version *uint32
	key     Key
	hash    uint32
	misses  uint32
}

// maxMisses is when a site stops learning, and leaves new shapes to the realm's table.
const maxMisses = 200

func (r *Realm) newSite(key Key) site {
	return site{realm: r, version: &r.versions[key.group()], key: key, hash: key.hash()}
}

// Key returns the property's key.
func (s *site) Key() Key { return s.key }

// learns counts a miss.
func (s *site) learns() bool {
	if s.misses == maxMisses {
		return false
	}
	s.misses++
	return true
}

// A ReadCache is the inline cache for a read of a named property.
type ReadCache struct {
	site
	first, second lookup

	// foreign is a kind of goja's that inherits as ordinary objects do, such as that of a Map.
	foreign gojaabi.Kind
}

// NewReadCache is for a key that is no index.
func (r *Realm) NewReadCache(key Key) ReadCache { return ReadCache{site: r.newSite(key)} }

// Own is the quickest path. It gives nil unless o has the usual shape, and the property is plain data. o may be nil.
func (c *ReadCache) Own(o *Object) Value {
	if o != nil && o.shape == c.shape && !gojaabi.IsDescriptor(o.slots[c.index]) {
		return o.slots[c.index]
	}
	return nil
}

// Method is as quick. It gives nil unless o is like the last object that inherited a function. o may be nil.
func (c *ReadCache) Method(o *Object) *goja.Object {
	if o != nil && c.first.holds(o.shape, o.prototype, *c.version) {
		return c.first.method
	}
	return nil
}

// Get reads the property of any object. It gives undefined if there is none.
func (c *ReadCache) Get(object *goja.Object) Value {
	o := Of(object)
	if o == nil {
		return c.getForeign(object)
	}
	return c.GetFrom(o, object)
}

// GetFrom is Get for an object of ours. The receiver may be what inherits from it.
func (c *ReadCache) GetFrom(o *Object, receiver Value) Value {
	found := &c.first
	if !found.holds(o.shape, o.prototype, *c.version) {
		found = &c.second
		if !found.holds(o.shape, o.prototype, *c.version) {
			found = c.miss(o)
			if found == nil {
				return gojaabi.OrUndefined(c.key.Get(o.Value(), receiver))
			}
		}
	}

	entry := found.entry(o)
	d := gojaabi.DescriptorOf(entry)
	switch {
	case d == nil:
		return gojaabi.OrUndefined(entry)
	case !d.Accessor && d.Value != nil:
		return d.Value
	}
	return ValueOf(entry, receiver)
}

// Data runs no getter. It gives undefined for a missing property, and nil if it cannot tell.
func (c *ReadCache) Data(o *Object) Value {
	found := &c.first
	if !found.holds(o.shape, o.prototype, *c.version) {
		found = c.realm.lookUp(o, c.key, c.hash)
		if found == nil {
			return nil
		}
		c.first = *found
	}
	return gojaabi.DataOf(gojaabi.OrUndefined(found.entry(o)))
}

// Has is the `in` operator.
func (c *ReadCache) Has(o *Object) bool {
	found := c.realm.lookUp(o, c.key, c.hash)
	if found == nil {
		return o.Has(c.key)
	}
	return found.index >= 0
}

func (c *ReadCache) miss(o *Object) *lookup {
	found := c.realm.lookUp(o, c.key, c.hash)
	if found == nil || !c.learns() {
		return found
	}
	isOwn := found.holder == nil && found.index >= 0
	if isOwn && o.shape.family == gojaabi.PlainFamily && c.shape != o.shape && !gojaabi.IsDescriptor(o.slots[found.index]) {
		previous := c.shape
		c.shape, c.index = o.shape, int(found.index)
		if previous == nil {
			return found
		}
	}
	c.first, c.second = *found, c.first
	return found
}

func (c *ReadCache) getForeign(object *goja.Object) Value {
	if prototype := gojaabi.BarePrototype(object, c.foreign); prototype != nil {
		if inherited := c.realm.Adopt(prototype); inherited != nil {
			return c.GetFrom(inherited, object)
		}
	} else if o := c.realm.Adopt(object); o != nil {
		return c.GetFrom(o, object)
	} else if c.learns() && c.isWord() && gojaabi.LooksUpOrdinarily(object) {
		c.foreign = gojaabi.KindOf(object)
	}
	return gojaabi.OrUndefined(c.key.Get(object, nil))
}

// isWord rules out the names that a typed array takes for numbers, such as "Infinity".
func (c *ReadCache) isWord() bool {
	return c.key.symbol != nil || c.key.name != "" && c.key.name[0] > 'Z'
}

// A GetterCache remembers a prototype that has or inherits one getter.
type GetterCache struct {
	prototype *goja.Object
	version   uint32
	current   *uint32
}

// Holds reports whether prototype, which may be nil, is the one remembered and still has the getter.
func (c *GetterCache) Holds(prototype *goja.Object) bool {
	return prototype != nil && prototype == c.prototype && *c.current == c.version
}

// Learn remembers a prototype, if it has that getter for key.
func (c *GetterCache) Learn(r *Realm, prototype *goja.Object, key Key, getter *goja.Object) {
	o := r.Adopt(prototype)
	if o == nil {
		return
	}
	o.watch()
	if found := r.lookUp(o, key, key.hash()); found != nil {
		if d := gojaabi.DescriptorOf(found.entry(o)); d != nil && d.Accessor && d.GetterFunc == getter && getter != nil {
			*c = GetterCache{prototype, found.version, &r.versions[key.group()]}
		}
	}
}

// A WriteCache is the inline cache for an assignment to a named property.
type WriteCache struct {
	site
	strict bool

	// An object for which adding holds gains the property, and the shape after.
	adding lookup
	after  *Shape
}

// NewWriteCache is for a key that is no index.
func (r *Realm) NewWriteCache(key Key, strict bool) WriteCache {
	return WriteCache{site: r.newSite(key), strict: strict}
}

// Own is the quickest path. It reports whether o has the usual shape and plain data to replace. o may be nil.
func (c *WriteCache) Own(o *Object, value Value) bool {
	if o != nil && o.shape == c.shape && !gojaabi.IsDescriptor(o.slots[c.index]) {
		o.slots[c.index] = value
		return true
	}
	return false
}

// Set assigns to the property of an object of ours.
func (c *WriteCache) Set(o *Object, value Value) {
	if c.adding.holds(o.shape, o.prototype, *c.version) && len(o.slots) == o.shape.count {
		o.shape = c.after
		o.appendSlot(value)
		return
	}

	found := c.realm.lookUp(o, c.key, c.hash)
	if found == nil {
		o.Set(c.key, value, c.strict)
		return
	}
	entry := found.entry(o)
	d := gojaabi.DescriptorOf(entry)
	switch isOwn := found.holder == nil && entry != nil; {
	case isOwn && d == nil:
		o.replace(c.key, &o.slots[found.index], value)
		if o.shape.family == gojaabi.PlainFamily && !o.shape.watched && c.learns() {
			c.shape, c.index = o.shape, int(found.index)
		}
	case d != nil && d.SetterFunc != nil:
		Invoke(d.SetterFunc, o.Value(), value)
	case !isOwn && (d == nil || d.Writable) && o.shape.extensible:
		before := *found
		o.addSlot(c.key, value, maxSharedKeys)
		if !o.shape.dictionary && c.learns() {
			c.adding, c.after = before, o.shape
		}
	default:
		o.Set(c.key, value, c.strict)
	}
}

// A DefineCache is the inline cache for the definition of plain data, as for a class's field.
type DefineCache struct {
	key           Key
	before, after *Shape
}

// NewDefineCache takes any key.
func NewDefineCache(key Key) DefineCache { return DefineCache{key: key} }

// Define throws if the object refuses.
func (c *DefineCache) Define(object *goja.Object, value Value) {
	o := Plain(object)
	switch {
	case o != nil && o.shape == c.before:
		o.shape = c.after
		o.appendSlot(value)
	case o != nil && o.shape.extensible && !c.key.IsIndex() && o.shape.find(c.key) < 0:
		before := o.shape
		o.addSlot(c.key, value, maxSharedKeys)
		if !o.shape.dictionary {
			c.before, c.after = before, o.shape
		}
	default:
		c.key.Create(object, value)
	}
}
