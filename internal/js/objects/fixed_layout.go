package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// These are for built-ins whose objects always start with the same properties.

// ClassShape returns the shape of a new object of a built-in class.
func (r *Realm) ClassShape(class string, keys ...Key) *Shape {
	root := &Shape{realm: r, table: new(keyTable), family: gojaabi.PlainFamily, class: class, extensible: true}
	return root.derive().with(keys)
}

// ArrayShape returns the shape of an array that has some named properties.
func (r *Realm) ArrayShape(keys ...Key) *Shape { return r.shapes.array.with(keys) }

func (s *Shape) with(keys []Key) *Shape {
	for _, key := range keys {
		s = s.child(key)
	}
	return s
}

// Furnish gives a new object a shape, and takes over an entry for each of its keys.
func (o *Object) Furnish(shape *Shape, entries []Value) { o.shape, o.slots = shape, entries }

// Is reports whether the object has just the keys of a shape, and that prototype.
func (o *Object) Is(shape *Shape, prototype *goja.Object) bool {
	return o.shape == shape && o.prototype == prototype
}

// FirstEntry is for an object whose first property cannot be deleted.
func (o *Object) FirstEntry() Value { return o.slots[0] }

// A Watch tells cheaply whether some accessors of a prototype are still the same.
type Watch struct {
	holder  *Object
	keys    []Key
	getters []*goja.Object

	// Versions only rise, so if their sum is the same then so is each.
	versions []*uint32
	sum      uint32
	intact   bool
}

// Watch remembers the getters that the keys have now.
func (o *Object) Watch(keys ...Key) *Watch {
	o.watch()
	w := &Watch{holder: o, keys: keys, intact: true}
	for _, key := range keys {
		version := &o.shape.realm.versions[key.group()]
		w.getters, w.versions = append(w.getters, w.getter(key)), append(w.versions, version)
		w.sum += *version
	}
	return w
}

func (w *Watch) getter(key Key) *goja.Object {
	if d := gojaabi.DescriptorOf(w.holder.Own(key)); d != nil {
		return d.GetterFunc
	}
	return nil
}

// Intact reports whether each key still has its getter.
func (w *Watch) Intact() bool {
	sum := uint32(0)
	for _, version := range w.versions {
		sum += *version
	}
	if sum != w.sum {
		w.sum, w.intact = sum, true
		for i, key := range w.keys {
			w.intact = w.intact && w.getter(key) == w.getters[i]
		}
	}
	return w.intact
}
