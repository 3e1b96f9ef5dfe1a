package jsbind

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/objects"
)

// Get reads a property. It gives undefined if the property is missing or v is not
// an object, which suits optional options objects.
func Get(v Value, name string) Value {
	if object, ok := v.(*Object); ok && object != nil {
		return OrUndefined(object.Get(name))
	}
	return Undefined
}

// Lookup is object.Get for a constant name, made quick for the methods of native
// classes. It gives nil if there is no such property.
func (r *Realm) Lookup(object *Object, name string) Value {
	return objects.NameKey(unistring.String(name)).GetRemembered(object)
}

// A Property is a name that Go reads or assigns for every request or chunk. It has inline caches,
// which suit objects that are alike, and belongs to one realm.
type Property struct {
	read  objects.ReadCache
	write objects.WriteCache
}

// NewProperty is for a name that is no index.
func (r *Realm) NewProperty(name string) *Property {
	key := objects.StringKey(name)
	return &Property{r.Engine.NewReadCache(key), r.Engine.NewWriteCache(key, true)}
}

// Get is the package's Get.
func (p *Property) Get(object *Object) Value {
	if found := p.read.Own(objects.Of(object)); found != nil {
		return found
	}
	return p.read.Get(object)
}

// Set is the package's Set.
func (p *Property) Set(object *Object, value Value) {
	if o := objects.Of(object); o == nil {
		p.write.Key().Set(object, value, true)
	} else if !p.write.Own(o, value) {
		p.write.Set(o, value)
	}
}

// Set assigns a property as strict-mode JavaScript would.
func Set(object *Object, name string, value Value) {
	objects.StringKey(name).Set(object, OrNull(value), true)
}

// Define creates an ordinary own property, whatever the prototype has.
func Define(object *Object, name string, value Value) {
	objects.StringKey(name).Create(object, OrUndefined(value))
}

// DefineHidden creates an own property that is not enumerable.
func DefineHidden(object *Object, name string, value Value) {
	must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// DefineConstant creates an enumerable own property that cannot be changed.
func DefineConstant(object *Object, name string, value Value) {
	must(object.DefineDataProperty(name, value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
}

// DefineSymbol creates an own symbol-keyed property that is not enumerable.
func DefineSymbol(object *Object, key *goja.Symbol, value Value) {
	must(object.DefineDataPropertySymbol(key, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// Method adds an enumerable native function to an object, and returns it.
func (r *Realm) Method(object *Object, name string, length int, native Native) *Object {
	function := r.NewFunction(name, length, native)
	Define(object, name, function)
	return function
}

// Accessor defines an enumerable getter, with a setter unless set is nil.
func (r *Realm) Accessor(object *Object, name string, get func(this Value) Value, set func(this, value Value)) {
	r.defineAccessor(object, name, get, set, true)
}

// HiddenAccessor is Accessor for a property that is not enumerable.
func (r *Realm) HiddenAccessor(object *Object, name string, get func(this Value) Value, set func(this, value Value)) {
	r.defineAccessor(object, name, get, set, false)
}

func (r *Realm) defineAccessor(object *Object, name string, get func(Value) Value, set func(this, value Value), enumerable bool) {
	getter := r.NewFunction("get "+name, 0, func(c Call) Value { return OrUndefined(get(c.This)) })
	var setter Value
	if set != nil {
		setter = r.NewFunction("set "+name, 0, func(c Call) Value {
			set(c.This, c.Argument(0))
			return Undefined
		})
	}
	must(object.DefineAccessorProperty(name, getter, setter, goja.FLAG_TRUE, goja.ToFlag(enumerable)))
}

// Lazy defines an enumerable property whose value is built on first read. To scripts it is plain data.
// The object must be an ordinary one, or a function.
func (r *Realm) Lazy(object *Object, name string, build func() Value) {
	r.defineLazy(object, name, build, true)
}

// LazyExports is Lazy for the named properties of what load returns. That runs once.
func (r *Realm) LazyExports(object *Object, load func() Value, names ...string) {
	var loaded Value
	for _, name := range names {
		r.Lazy(object, name, func() Value {
			if loaded == nil {
				loaded = load()
			}
			return Get(loaded, name)
		})
	}
}

// HiddenLazy is Lazy for a property that is not enumerable.
func (r *Realm) HiddenLazy(object *Object, name string, build func() Value) {
	r.defineLazy(object, name, build, false)
}

// BuiltIn is HiddenLazy for a global of the language. [Realm.Intrinsic] finds it even after a script has replaced it.
func (r *Realm) BuiltIn(name string, build func() Value) {
	r.Engine.Global.DefineLazy(objects.StringKey(name), func(*goja.Runtime) Value { return objects.Hidden(build()) })
}

func (r *Realm) defineLazy(object *Object, name string, build func() Value, enumerable bool) {
	r.Engine.Adopt(object).DefineLazyData(objects.StringKey(name), enumerable, build)
}
