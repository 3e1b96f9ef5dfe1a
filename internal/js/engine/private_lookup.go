package engine

import (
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
	if plain := objectOfKind[ordinaryObject](prototype, kinds.plain); plain != nil {
		guarded := &guardedObject{ordinaryObject: *plain}
		(*objectHandle)(unsafe.Pointer(prototype)).self = words{kinds.guarded, unsafe.Pointer(guarded)}
	}
}

// A Lookup reads properties as goja's Get does, but faster.
type Lookup struct {
	root   *goja.Object // Object.prototype
	memory *[1 << lookupBits]remembered
	warmUp int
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
	holder *guardedObject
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
		case kinds.guarded:
			value = l.guardedValue((*guardedObject)(self.data), name)
		case kinds.plain:
			value = (*ordinaryObject)(self.data).ownValue(name)
		default:
			if holder == l.root && holder.Get(name) == nil {
				return nil
			}
			return object.Get(name)
		}
		switch d := descriptorOf(value); {
		case value == nil:
			holder = ordinaryPart(holder).prototype
		case d == nil:
			return value
		case d.getterFunc != nil && EntryOf(d.getterFunc) != nil:
			return EntryOf(d.getterFunc).Call(goja.FunctionCall{This: object})
		case d.accessor || d.getterFunc != nil:
			return object.Get(name)
		default:
			return d.value
		}
	}
	return nil
}

func (l *Lookup) start() bool {
	if l.warmUp++; l.warmUp > coldLookups {
		l.memory = new([1 << lookupBits]remembered)
	}
	return l.memory != nil
}

func (o *ordinaryObject) ownValue(name string) goja.Value {
	key := unistring.String(name)
	if len(o.propNames) <= fewNames && !slices.Contains(o.propNames, key) {
		return nil
	}
	return o.values[key]
}

func (l *Lookup) guardedValue(holder *guardedObject, name string) goja.Value {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := (uint64(uintptr(unsafe.Pointer(holder))) ^ uint64(uintptr(unsafe.Pointer(unsafe.StringData(name))))) * goldenRatio
	entry := &l.memory[hash>>(64-lookupBits)]
	if entry.holder != holder || entry.name != name {
		if holder.guardedProps == nil {
			holder.guardedProps = map[unistring.String]struct{}{}
		}
		holder.guardedProps[unistring.String(name)] = struct{}{}
		*entry = remembered{holder, name, holder.ownValue(name)}
	}
	return entry.value
}
