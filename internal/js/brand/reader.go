package brand

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// A Reader reads the properties and slots of one realm's objects. A key is a
// string or a symbol.
type Reader struct {
	realm                    *jsbind.Realm
	describe, ownKeys        jsbind.Func
	isEnumerable, reflectGet jsbind.Func
	errorPrototype           *goja.Object
}

// ReaderFor returns the realm's Reader.
func ReaderFor(r *jsbind.Realm) *Reader {
	return jsbind.Shared(r, func(reader *Reader, r *jsbind.Realm) {
		reader.realm, reader.errorPrototype = r, r.Intrinsic("Error.prototype")
		reader.describe = reader.builtin("Reflect.getOwnPropertyDescriptor")
		reader.ownKeys = reader.builtin("Reflect.ownKeys")
		reader.reflectGet = reader.builtin("Reflect.get")
		reader.isEnumerable = reader.builtin("Object.prototype.propertyIsEnumerable")
	})
}

func (r *Reader) builtin(path string) jsbind.Func {
	fn, _ := jsbind.AsFunc(r.realm.Intrinsic(path))
	return fn
}

// Call calls a built-in, such as "Date.prototype.getTime", on this.
func (r *Reader) Call(path string, this goja.Value, args ...goja.Value) goja.Value {
	return r.builtin(path).Call(this, args...)
}

// A Property is an own property. Value is nil for an accessor.
type Property struct {
	Value      goja.Value
	Get, Set   goja.Value
	Enumerable bool
}

// Own returns an own property, and whether there is one.
func (r *Reader) Own(o *goja.Object, key goja.Value) (Property, bool) {
	if value, known := plainValue(o, key); known {
		return Property{Value: value, Enumerable: true}, value != nil
	}
	descriptor, ok := r.describe.Call(jsbind.Undefined, o, key).(*goja.Object)
	if !ok {
		return Property{}, false
	}
	_ = descriptor.SetPrototype(nil) // a fresh object; Object.prototype may be polluted
	property := Property{Value: descriptor.Get("value"), Enumerable: descriptor.Get("enumerable").ToBoolean()}
	if property.Value == nil {
		property.Get, property.Set = descriptor.Get("get"), descriptor.Get("set")
	}
	if jsbind.IsFunction(property.Get) && property.Get == property.Set { // made by Realm.Lazy, and data to a script
		property = Property{Value: r.Get(o, key), Enumerable: property.Enumerable}
	}
	return property, true
}

// plainValue reads a property of an ordinary object or an element of an array
// without making a descriptor object, which costs several times as much. The
// value is nil if there is none, and not known if it has special attributes.
func plainValue(o *goja.Object, key goja.Value) (value goja.Value, known bool) {
	switch {
	case goja.IsString(key):
		return objects.Own(o, key.String())
	case goja.IsNumber(key):
		value = objects.Element(o, int(key.ToInteger()))
	}
	return value, value != nil
}

// HasOwn reports whether o has an own property of that name.
func (r *Reader) HasOwn(o *goja.Object, name string) bool {
	return r.Call("Object.prototype.hasOwnProperty", o, r.realm.String(name)).ToBoolean()
}

// Enumerable reports whether key is an own enumerable property of o.
func (r *Reader) Enumerable(o *goja.Object, key goja.Value) bool {
	return r.isEnumerable.Call(o, key).ToBoolean()
}

// Get reads a property, running its getter if it has one.
func (r *Reader) Get(o *goja.Object, key goja.Value) goja.Value {
	return jsbind.OrUndefined(objects.KeyOf(key).Get(o, nil))
}

// Keys returns the enumerable own keys of o, or with all set, every own key.
func (r *Reader) Keys(o *goja.Object, all bool) []goja.Value {
	if !all {
		return r.appendSymbols(gojaabi.ImplementationOf(o).StringKeys(false, nil), o, false)
	}
	var keys []goja.Value
	for _, key := range jsbind.Items(r.ownKeys.Call(jsbind.Undefined, o).(*goja.Object)) {
		if symbol, ok := key.(*goja.Symbol); !ok || !jsbind.IsHiddenKey(symbol) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *Reader) appendSymbols(keys []goja.Value, o *goja.Object, all bool) []goja.Value {
	for _, symbol := range gojaabi.ImplementationOf(o).Symbols(all, nil) {
		if !jsbind.IsHiddenKey(symbol.(*goja.Symbol)) {
			keys = append(keys, symbol)
		}
	}
	return keys
}

// NamedKeys is Keys without array indexes. For an array or typed array its
// cost does not depend on the number of elements.
func (r *Reader) NamedKeys(o *goja.Object, all bool) []goja.Value {
	var keys []goja.Value
	if kind := Of(o); kind == Array || kind == TypedArray {
		for _, name := range objects.NamedKeys(o, all) {
			keys = append(keys, r.realm.String(name))
		}
		return r.appendSymbols(keys, o, all)
	}
	for _, key := range r.Keys(o, all) {
		if _, isIndex := Index(key); !isIndex {
			keys = append(keys, key)
		}
	}
	return keys
}

// Index returns the array index that key spells, if it does.
func Index(key goja.Value) (int64, bool) {
	name := key.String()
	if !goja.IsString(key) || name == "" || name[0] > '9' || name[0] == '0' && len(name) > 1 {
		return 0, false
	}
	index, err := strconv.ParseUint(name, 10, 32)
	return int64(index), err == nil && index < 1<<32-1
}

// An Entry is one item of a Map. For a Set, Key and Value are the same.
type Entry struct{ Key, Value goja.Value }

// Entries returns the contents of a Map or Set.
func (r *Reader) Entries(o *goja.Object) []Entry {
	var entries []Entry
	collect := r.realm.NewFunction("", 2, func(c goja.FunctionCall) goja.Value {
		entries = append(entries, Entry{Key: c.Argument(1), Value: c.Argument(0)})
		return jsbind.Undefined
	})
	if Of(o) == Map {
		r.Call("Map.prototype.forEach", o, collect)
	} else {
		r.Call("Set.prototype.forEach", o, collect)
	}
	return entries
}

// Remaining returns what a Map or Set iterator has yet to yield, without
// advancing it, and whether those are [key, value] pairs.
func (r *Reader) Remaining(iterator *goja.Object) (items []goja.Value, pairs bool) {
	collection := "Set"
	if Of(iterator) == MapIterator {
		collection = "Map"
	}
	sample := r.Call(collection+".prototype.keys", r.realm.Construct(r.realm.Intrinsic(collection)))
	next, _ := jsbind.AsFunc(jsbind.Get(sample, "next"))
	pairs = gojaabi.PeekAt(iterator, func() {
		for step := next.Call(iterator); !jsbind.Get(step, "done").ToBoolean(); step = next.Call(iterator) {
			items = append(items, jsbind.Get(step, "value"))
		}
	})
	return items, pairs
}

// Unbox returns the primitive inside a boxed value.
func (r *Reader) Unbox(o *goja.Object) goja.Value {
	return r.Call(Of(o).BoxName()+".prototype.valueOf", o)
}

// Slot reads an accessor of a built-in prototype, such as "source" of
// "RegExp.prototype", on an object that may shadow it or have lost that prototype.
func (r *Reader) Slot(o *goja.Object, prototype, name string) goja.Value {
	return r.reflectGet.Call(jsbind.Undefined, r.realm.Intrinsic(prototype), r.realm.String(name), o)
}

// Inherits reports whether a built-in prototype is in the chain of o.
func (r *Reader) Inherits(o *goja.Object, prototype string) bool {
	return objects.InheritsFrom(o, r.realm.Intrinsic(prototype))
}

// IsError reports whether v was made by an Error constructor or inherits from one.
func (r *Reader) IsError(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	return ok && (Of(o) == Error || objects.InheritsFrom(o, r.errorPrototype))
}
