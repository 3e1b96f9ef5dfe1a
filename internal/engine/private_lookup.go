package engine

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Before Go calls a method that scripts may replace, it looks the method up, and goja
// hashes the name again for every prototype on the way. This file remembers what the
// prototypes of native classes hold.
//
// It relies on the kind of object with which goja guards RegExp.prototype: that turns
// into a plain one as soon as any of a set of names is assigned, defined or deleted.

// Guard lets a Lookup remember the properties of a new, plain prototype.
func Guard(prototype *goja.Object) {
	f, self := findObjectFields(), (*implementation)(unsafe.Pointer(prototype))
	if self.kind == findPrivateFields().plainKind {
		guarded, plain := reflect.New(f.guardedType).UnsafePointer(), typeOfImplementation(prototype)
		reflect.NewAt(plain, guarded).Elem().Set(reflect.NewAt(plain, self.data).Elem())
		*self = implementation{f.guardedKind, guarded}
	}
}

// A Lookup reads properties as goja's Get does, but faster.
type Lookup struct {
	root    *goja.Object // Object.prototype
	private *privateFields
	fields  *objectFields
	memory  *[1 << lookupBits]remembered
	warmUp  int
}

// NewLookup returns a Lookup for the objects of one runtime.
func NewLookup(vm *goja.Runtime) Lookup { return Lookup{root: vm.NewObject().Prototype()} }

const (
	lookupBits = 9
	// coldLookups are left to goja, so that a runtime that does little stays small.
	coldLookups = 256
	// fewNames is how many names are quicker to compare than one is to hash.
	fewNames = 8
)

// remembered is what a guarded object holds under a name: nil, data or a descriptor.
type remembered struct {
	holder unsafe.Pointer
	name   string
	value  goja.Value
}

// Get returns a property, or nil. The name must be ASCII, and is best a constant.
func (l *Lookup) Get(object *goja.Object, name string) goja.Value {
	if l.memory == nil && !l.start() {
		return object.Get(name)
	}
	for holder := object; holder != nil; {
		var value goja.Value
		self := implementationOf(holder)
		switch self.kind {
		case l.fields.guardedKind:
			value = l.guardedValue(self.data, name)
		case l.private.plainKind:
			value = l.ownValue(self.data, name)
		default:
			if holder == l.root && holder.Get(name) == nil {
				return nil
			}
			return object.Get(name)
		}
		switch {
		case value == nil:
			holder = *l.fields.prototype.in(self.data)
		case l.private.isData(value):
			return value
		default:
			descriptor := (*implementation)(unsafe.Pointer(&value)).data
			if *l.fields.accessor.in(descriptor) || *l.private.getter.in(descriptor) != nil {
				return object.Get(name)
			}
			return *l.fields.value.in(descriptor)
		}
	}
	return nil
}

func (l *Lookup) start() bool {
	if l.warmUp++; l.warmUp > coldLookups {
		l.private, l.fields, l.memory = findPrivateFields(), findObjectFields(), new([1 << lookupBits]remembered)
	}
	return l.memory != nil
}

func (l *Lookup) ownValue(data unsafe.Pointer, name string) goja.Value {
	key := unistring.String(name)
	if names := *l.private.names.in(data); len(names) <= fewNames && !slices.Contains(names, key) {
		return nil
	}
	return (*l.private.values.in(data))[key]
}

func (l *Lookup) guardedValue(data unsafe.Pointer, name string) goja.Value {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := (uint64(uintptr(data)) ^ uint64(uintptr(unsafe.Pointer(unsafe.StringData(name))))) * goldenRatio
	entry := &l.memory[hash>>(64-lookupBits)]
	if entry.holder != data || entry.name != name {
		guarded := l.fields.guardedKeys.in(data)
		if *guarded == nil {
			*guarded = map[unistring.String]struct{}{}
		}
		(*guarded)[unistring.String(name)] = struct{}{}
		*entry = remembered{data, name, l.ownValue(data, name)}
	}
	return entry.value
}
