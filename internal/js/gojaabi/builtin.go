package gojaabi

import (
	"iter"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// This file reads the objects that goja makes itself.

// ordinaryPart is only for the kinds of object that start with one, so not for a proxy.
func ordinaryPart(object *goja.Object) *ordinaryObject {
	return (*ordinaryObject)(implementationWords(object).data)
}

// TypeName returns the name of the Go type behind an object, such as "mapObject". It
// tells which internal slots the object has.
func TypeName(object *goja.Object) string {
	return reflect.TypeOf(ImplementationOf(object)).Elem().Name()
}

// A Behaviour is where a native function keeps what a call does, and what `new` does.
type Behaviour struct {
	Call      Native
	Construct Constructor
}

// BehaviourOf returns nil unless function is one of goja's native ones.
func BehaviourOf(function *goja.Object) *Behaviour {
	switch self := implementationWords(function); self.kind {
	case objectKinds.native, objectKinds.next:
		return (*Behaviour)(unsafe.Pointer(&(*nativeFunction)(self.data).f))
	case objectKinds.lazyFunction:
		return (*Behaviour)(unsafe.Pointer(&(*lazyFunction)(self.data).f))
	}
	return nil
}

// NativeOf returns a way to call a function that neither catches exceptions nor runs
// promise jobs, or nil for any other object.
func NativeOf(function *goja.Object) Native {
	call, _ := ImplementationOf(function).AssertCallable()
	return call
}

// StepperOf returns a way to advance one of goja's iterators that makes no result
// objects, or nil unless next is that iterator's own method.
func StepperOf(iterator *goja.Object, next goja.Value) func(goja.Value) (value goja.Value, more bool) {
	if function := objectOfKind[nextFunction](next, objectKinds.next); function != nil && function.getNextResult != nil {
		return function.getNextResult(iterator)
	}
	return nil
}

// A Family is a sort of object that Dismantle can take apart.
type Family uint8

// The families.
const (
	OtherFamily Family = iota
	PlainFamily
	ArrayFamily
	FunctionFamily
)

// Parts is all that there is to one of goja's simple objects, so that an
// implementation of ours can take its place.
type Parts struct {
	Family     Family
	Class      string
	Prototype  *goja.Object
	Extensible bool
	Private    map[*PrivateBrand]*PrivateElements

	// These are for an array. A nil element is a hole.
	Elements    []goja.Value
	Length      uint32
	FixedLength bool

	Behaviour Behaviour

	self *ordinaryObject
	lazy *template
}

// FamilyOf returns OtherFamily for an object that goja must go on implementing.
func FamilyOf(object *goja.Object) Family {
	switch implementationWords(object).kind {
	case objectKinds.plain, objectKinds.lazyObject:
		return PlainFamily
	case objectKinds.array, objectKinds.lazyArray:
		return ArrayFamily
	case objectKinds.native, objectKinds.lazyFunction:
		return FunctionFamily
	}
	return OtherFamily
}

// Dismantle reads an object that has a family, or String.prototype, which then counts as a plain one.
func Dismantle(object *goja.Object) Parts {
	self, implementation := ordinaryPart(object), ImplementationOf(object)
	parts := Parts{
		Family:     FamilyOf(object),
		Class:      self.class,
		Prototype:  implementation.Proto(),
		Extensible: self.extensible,
		Private:    self.privateElements,
		self:       self,
	}

	switch implementationWords(object).kind {
	case objectKinds.array:
		array := (*arrayObject)(unsafe.Pointer(self))
		parts.Elements, parts.Length = array.values, array.length
	case objectKinds.lazyObject, objectKinds.lazyArray, objectKinds.lazyFunction:
		parts.lazy = (*lazyObject)(unsafe.Pointer(self)).tmpl
		if parts.Template() == nil {
			implementation.IterateSymbols() // This makes them all.
		}
	}
	switch parts.Family {
	case ArrayFamily:
		length := DescriptorOf(implementation.GetOwnPropStr("length"))
		parts.Length, parts.FixedLength = uint32(length.Value.ToInteger()), !length.Writable
	case FunctionFamily:
		parts.Behaviour = *BehaviourOf(object)
	}
	return parts
}

// A Template lists the properties that one of goja's built-in objects starts with, in every runtime.
type Template = template

// A Maker makes the entry of a built-in property on its first use.
type Maker = func(*goja.Runtime) goja.Value

// Template returns nil unless the object has just the keys of a template. Then Made has all that it adds.
func (p *Parts) Template() *Template {
	if p.self.propNames != nil || p.self.symValues != nil {
		return nil
	}
	return p.lazy
}

// IsBuiltIn guesses whether the object is a class or a prototype, and not data, from its having several hidden properties.
func (p *Parts) IsBuiltIn() bool {
	const several = 4
	names := p.names()
	return len(names) >= several && IsDescriptor(p.self.values[names[0]]) && IsDescriptor(p.self.values[names[several-1]])
}

// Made holds the entries that goja has made, by name.
func (p *Parts) Made() map[unistring.String]goja.Value { return p.self.values }

// Len counts the properties.
func (t *template) Len() int { return len(t.propNames) + len(t.symPropNames) }

// Visit goes through the properties in order. The symbol is nil for one that has a name.
func (t *template) Visit(visit func(unistring.String, *goja.Symbol, Maker)) {
	for _, name := range t.propNames {
		visit(name, nil, t.props[name])
	}
	for _, symbol := range t.symPropNames {
		visit("", symbol, t.symProps[symbol])
	}
}

func (p *Parts) names() []unistring.String {
	if p.lazy != nil && p.self.propNames == nil {
		return p.lazy.propNames
	}
	return p.self.propNames
}

// NameCount is how many entries Names gives.
func (p *Parts) NameCount() int { return len(p.names()) }

// Names goes through the named properties in the order of their creation. The entry
// is nil for one that goja has not made yet: see Maker.
func (p *Parts) Names() iter.Seq2[unistring.String, goja.Value] {
	return func(yield func(unistring.String, goja.Value) bool) {
		for _, name := range p.names() {
			if !yield(name, p.self.values[name]) {
				return
			}
		}
	}
}

// Maker returns that of a built-in property.
func (p *Parts) Maker(name unistring.String) Maker {
	return p.lazy.props[name]
}

// Symbols goes through the properties whose keys are symbols.
func (p *Parts) Symbols() iter.Seq2[*goja.Symbol, goja.Value] {
	return func(yield func(*goja.Symbol, goja.Value) bool) {
		if p.self.symValues == nil {
			return
		}
		for entry := p.self.symValues.iterFirst; entry != nil; entry = entry.iterNext {
			if !yield(entry.key.(*goja.Symbol), entry.value) {
				return
			}
		}
	}
}

// A Kind identifies the Go type behind an object.
type Kind struct{ table typeWord }

// KindOf returns the kind of an object.
func KindOf(object *goja.Object) Kind { return Kind{implementationWords(object).kind} }

var ordinaryLookups sync.Map

// LooksUpOrdinarily reports whether an object of goja's finds a name that is not numeric
// among its own properties, and then in its prototype, with nothing more to it.
func LooksUpOrdinarily(object *goja.Object) bool {
	known, found := ordinaryLookups.Load(KindOf(object))
	if !found {
		known = ordinaryTypes[TypeName(object)] && startsOrdinarily(reflectObject(object).Type())
		ordinaryLookups.Store(KindOf(object), known)
	}
	return known.(bool)
}

var ordinaryTypes = map[string]bool{
	"mapObject": true, "setObject": true, "dateObject": true,
	"typedArrayObject": true, "arrayBufferObject": true, "dataViewObject": true,
}

func startsOrdinarily(implementation reflect.Type) bool {
	return (layoutCheck{}).matches(reflect.TypeFor[ordinaryObject](), implementation.Field(0).Type)
}

// BarePrototype returns the prototype of an object that has no named properties, and
// otherwise nil. kind must be that of an object for which LooksUpOrdinarily was true.
func BarePrototype(object *goja.Object, kind Kind) *goja.Object {
	if self := implementationWords(object); self.kind == kind.table && len((*ordinaryObject)(self.data).propNames) == 0 {
		return (*ordinaryObject)(self.data).prototype
	}
	return nil
}

// ListFirst moves the newest named property of an error to the front.
func ListFirst(failure *goja.Object) {
	names := objectOfKind[errorObject](failure, objectKinds.failure).propNames
	newest := names[len(names)-1]
	copy(names[1:], names)
	names[0] = newest
}
