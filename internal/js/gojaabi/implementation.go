package gojaabi

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Native is the Go form of a function's [[Call]].
type Native = func(goja.FunctionCall) goja.Value

// Constructor is the Go form of a function's [[Construct]]. A nil target means the function itself.
type Constructor = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// An Implementation is the internal methods of an object. goja's own objects have them,
// and a type of ours that embeds a [Handle] and has the rest is an object to goja.
//
// Most come in three forms, for a name (Str), an integer (Idx) and a symbol (Sym). An entry,
// which GetOwnProp returns, is nil, a plain value or a [Descriptor]. The Get methods give nil
// for a missing property, and take a nil receiver to mean the object itself.
type Implementation interface {
	ClassName() string
	TypeOf() goja.String
	Equal(Implementation) bool
	Proto() *goja.Object
	SetProto(prototype *goja.Object, throw bool) bool
	IsExtensible() bool
	PreventExtensions(throw bool) bool

	GetStr(name unistring.String, receiver goja.Value) goja.Value
	GetIdx(index int64, receiver goja.Value) goja.Value
	GetSym(symbol *goja.Symbol, receiver goja.Value) goja.Value
	HasAndGetStr(name unistring.String, receiver goja.Value) (goja.Value, bool)
	GetOwnPropStr(unistring.String) goja.Value
	GetOwnPropIdx(int64) goja.Value
	GetOwnPropSym(*goja.Symbol) goja.Value
	HasPropertyStr(unistring.String) bool
	HasPropertyIdx(int64) bool
	HasPropertySym(*goja.Symbol) bool
	HasOwnPropertyStr(unistring.String) bool
	HasOwnPropertyIdx(int64) bool
	HasOwnPropertySym(*goja.Symbol) bool

	// SetOwn is [[Set]] with the object as its receiver. SetForeign is the part of it
	// for a prototype: it handles only a setter or a read-only property.
	SetOwnStr(name unistring.String, value goja.Value, throw bool) bool
	SetOwnIdx(index int64, value goja.Value, throw bool) bool
	SetOwnSym(symbol *goja.Symbol, value goja.Value, throw bool) bool
	SetForeignStr(name unistring.String, value, receiver goja.Value, throw bool) (done, handled bool)
	SetForeignIdx(index int64, value, receiver goja.Value, throw bool) (done, handled bool)
	SetForeignSym(symbol *goja.Symbol, value, receiver goja.Value, throw bool) (done, handled bool)

	DefineOwnPropertyStr(name unistring.String, change goja.PropertyDescriptor, throw bool) bool
	DefineOwnPropertyIdx(index int64, change goja.PropertyDescriptor, throw bool) bool
	DefineOwnPropertySym(symbol *goja.Symbol, change goja.PropertyDescriptor, throw bool) bool
	DeleteStr(name unistring.String, throw bool) bool
	DeleteIdx(index int64, throw bool) bool
	DeleteSym(symbol *goja.Symbol, throw bool) bool

	// AddProp and AddSym store an entry with no checks.
	AddProp(name unistring.String, value goja.Value, writable, enumerable, configurable bool) goja.Value
	AddSym(symbol *goja.Symbol, entry goja.Value)

	// These append keys to a list: the enumerable ones, or all. A proxy takes the list to be empty.
	StringKeys(all bool, list []goja.Value) []goja.Value
	Symbols(all bool, list []goja.Value) []goja.Value
	Keys(all bool, list []goja.Value) []goja.Value
	IterateStringKeys() KeyIterator
	IterateSymbols() KeyIterator
	IterateKeys() KeyIterator

	AssertCallable() (Native, bool)
	AssertConstructor() Constructor
	VMCall(m *Machine, count int)
	HasInstance(goja.Value) bool
	GetPrivateEnv(brand *PrivateBrand, create bool) *PrivateElements

	Export(*Exports) any
	ExportType() reflect.Type
	ExportToMap(reflect.Value, reflect.Type, *Exports) error
	ExportToArrayOrSlice(reflect.Value, reflect.Type, *Exports) error
	SortLen() int
	SortGet(int) goja.Value
	Swap(int, int)
}

// ImplementationOf returns the internal methods of an object.
func ImplementationOf(object *goja.Object) Implementation {
	return (*Handle)(unsafe.Pointer(object)).self
}

// RuntimeOf returns the runtime that an object belongs to.
func RuntimeOf(object *goja.Object) *goja.Runtime { return (*Handle)(unsafe.Pointer(object)).runtime }

// Address is for hashing. It stays the same for as long as the object lives.
func Address[T goja.Object | goja.Symbol](object *T) uintptr { return uintptr(unsafe.Pointer(object)) }

// TypeAddress identifies a type, with no look at what reflection knows of it.
func TypeAddress[T any]() uintptr {
	var pointer any = (*T)(nil)
	return uintptr((*words)(unsafe.Pointer(&pointer)).kind)
}

func implementationWords(object *goja.Object) words { return *(*words)(unsafe.Pointer(object)) }

func objectOfKind[T any](value goja.Value, kind typeWord) *T {
	if object, ok := value.(*goja.Object); ok && implementationWords(object).kind == kind {
		return (*T)(implementationWords(object).data)
	}
	return nil
}

func implementationOfKind[T any](kind typeWord, self *T) Implementation {
	return *(*Implementation)(unsafe.Pointer(&words{kind, unsafe.Pointer(self)}))
}

// A Handle is the identity of an object: what a *goja.Object points at. An implementation
// that embeds one takes a single allocation.
type Handle struct {
	self        Implementation
	runtime     *goja.Runtime
	weakMapRefs unsafe.Pointer
}

// Bind makes h a new object, whose implementation must be what embeds h.
func (h *Handle) Bind(vm *goja.Runtime, self Implementation) *goja.Object {
	h.self, h.runtime = self, vm
	return (*goja.Object)(unsafe.Pointer(h))
}

// Embedder returns the T that an object's implementation starts with, or nil if that does not start
// with a Handle. It is quicker than a type assertion. T must be the one type that does so directly.
func Embedder[T any](object *goja.Object) *T {
	if self := (*words)(unsafe.Pointer(object)); (*words)(self.data).kind == self.kind {
		return (*T)(self.data)
	}
	return nil
}

// TakeOver makes self, which must embed h, the implementation of an existing object.
func (h *Handle) TakeOver(object *goja.Object, self Implementation) {
	(*Handle)(unsafe.Pointer(object)).self = self
	h.self, h.runtime, h.weakMapRefs = self, nil, unsafe.Pointer(object)
}

// Value returns the object.
func (h *Handle) Value() *goja.Object {
	if h.runtime == nil {
		return (*goja.Object)(h.weakMapRefs)
	}
	return (*goja.Object)(unsafe.Pointer(h))
}

// Self returns the implementation that embeds h.
func (h *Handle) Self() Implementation { return h.self }

// generic returns one of goja's own objects that stands for this one. The methods
// below are those that goja writes in terms of the others.
func (h *Handle) generic() Implementation {
	return implementationOfKind(objectKinds.plain, &ordinaryObject{val: h.Value()})
}

// Exports is the objects that an export has met so far.
type Exports struct{ cache unsafe.Pointer } //nolint:unused // A mirror.

// Export gives a map of the enumerable properties.
func (h *Handle) Export(met *Exports) any {
	standIn := &ordinaryObject{val: h.Value()}
	for _, key := range h.self.StringKeys(false, nil) {
		standIn.propNames = append(standIn.propNames, NameOf(key))
	}
	return implementationOfKind(objectKinds.plain, standIn).Export(met)
}

// ExportElements is Export for an array, in which a nil element is a hole.
func (h *Handle) ExportElements(elements []goja.Value, met *Exports) any {
	standIn := &arrayObject{values: elements, length: uint32(len(elements)), objCount: len(elements)}
	standIn.val = h.Value()
	return implementationOfKind(objectKinds.array, standIn).Export(met)
}

// ExportType is that of a map.
func (h *Handle) ExportType() reflect.Type { return reflect.TypeFor[map[string]any]() }

// ExportToMap fills a map with the enumerable properties.
func (h *Handle) ExportToMap(target reflect.Value, kind reflect.Type, met *Exports) error {
	return h.generic().ExportToMap(target, kind, met)
}

// ExportToArrayOrSlice fills a slice from an iterable or array-like object.
func (h *Handle) ExportToArrayOrSlice(target reflect.Value, kind reflect.Type, met *Exports) error {
	return h.generic().ExportToArrayOrSlice(target, kind, met)
}

// SortLen is for goja's sort.
func (h *Handle) SortLen() int { return h.generic().SortLen() }

// SortGet is for goja's sort.
func (h *Handle) SortGet(index int) goja.Value { return h.self.GetIdx(int64(index), nil) }

// Swap is for goja's sort.
func (h *Handle) Swap(i, j int) { h.generic().Swap(i, j) }

// Equal is false: an object is equal only to itself, which goja checks first.
func (h *Handle) Equal(Implementation) bool { return false }

// HasInstance is asked only of functions.
func (h *Handle) HasInstance(goja.Value) bool {
	panic(RuntimeOf(h.Value()).NewTypeError("Right-hand side of 'instanceof' is not callable"))
}

// VMCall serves goja's call instruction, whose operands are the receiver, the function and its arguments.
func (h *Handle) VMCall(m *Machine, count int) {
	call, ok := h.self.AssertCallable()
	if !ok {
		h.generic().VMCall(m, count)
	}
	first := m.sp - count
	result := call(goja.FunctionCall{This: m.stack[first-2], Arguments: m.stack[first:m.sp:m.sp]})
	m.stack[first-2], m.sp = OrUndefined(result), first-1
	m.pc++
}

// A KeyIterator gives a key and the iterator for the rest, which is nil after the end.
type KeyIterator func() (iteratedKey, KeyIterator)

type iteratedKey struct {
	name, value goja.Value //nolint:unused // Without a value, goja looks the property up itself.
	enumerable  int        //nolint:unused // A mirror.
}

func iterate(keys []goja.Value) (next KeyIterator) {
	next = func() (iteratedKey, KeyIterator) {
		if len(keys) == 0 {
			return iteratedKey{}, nil
		}
		key := keys[0]
		keys = keys[1:]
		return iteratedKey{name: key}, next
	}
	return next
}

// IterateStringKeys goes through the names that the object has now.
func (h *Handle) IterateStringKeys() KeyIterator { return iterate(h.self.StringKeys(true, nil)) }

// IterateSymbols goes through the symbols that the object has now.
func (h *Handle) IterateSymbols() KeyIterator { return iterate(h.self.Symbols(true, nil)) }

// IterateKeys goes through both.
func (h *Handle) IterateKeys() KeyIterator { return iterate(h.self.Keys(true, nil)) }

// Keys lists names, and then symbols.
func (h *Handle) Keys(all bool, list []goja.Value) []goja.Value {
	return h.self.Symbols(all, h.self.StringKeys(all, list))
}

// A Descriptor is a property that is not plain data: one that is an accessor, or is
// not writable, enumerable and configurable. Value is nil for an accessor.
type Descriptor struct {
	Value                                        goja.Value
	Writable, Configurable, Enumerable, Accessor bool
	GetterFunc, SetterFunc                       *goja.Object
}

// Entry returns the descriptor in the form in which an object stores it. Scripts must never see one.
func (d *Descriptor) Entry() goja.Value { return valueOf(kinds.descriptor, unsafe.Pointer(d)) }

// IsDescriptor reports whether an entry is a descriptor.
func IsDescriptor(entry goja.Value) bool { return kindOf(entry) == kinds.descriptor }

// DescriptorOf returns nil if an entry is plain data, or nil.
func DescriptorOf(entry goja.Value) *Descriptor {
	if w := wordsOf(entry); w.kind == kinds.descriptor {
		return (*Descriptor)(w.data)
	}
	return nil
}

// DataOf returns the value of an entry, or nil if it is an accessor.
func DataOf(entry goja.Value) goja.Value {
	if w := wordsOf(entry); w.kind == kinds.descriptor {
		return (*Descriptor)(w.data).Value
	}
	return entry
}
