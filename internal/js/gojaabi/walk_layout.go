package gojaabi

import (
	"cmp"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
)

// A Reach says how far a walk may go into a struct.
type Reach uint8

const (
	// Owned is for the runtime's goroutine alone, and is walked in full.
	Owned Reach = iota
	// Shared may be in use elsewhere. Only its own strings and flat slices are measured.
	Shared
	// Root is walked in full as a root. A pointer to one is not followed, since it may
	// lead to another runtime.
	Root
)

// Layouts says where the pointers are in each type. Any goroutine may use it.
type Layouts struct {
	// ReachOf judges the structs that are neither goja's nor this package's.
	ReachOf func(reflect.Type) Reach

	lock  sync.Mutex
	known map[reflect.Type]*layout
}

type layout struct {
	typ             reflect.Type
	size            uintptr
	fields          []layoutField
	fitsInInterface bool
}

type layoutField struct {
	offset       uintptr
	kind         reflect.Kind
	typ          reflect.Type
	key, element *layout
	hasMethods   bool
	name         string // That of the innermost struct field, if any.
}

func (l *Layouts) of(t reflect.Type) *layout {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.known == nil {
		l.known = map[reflect.Type]*layout{}
	}
	return l.build(t)
}

func (l *Layouts) build(t reflect.Type) *layout {
	if known := l.known[t]; known != nil {
		return known
	}
	built := &layout{typ: t, size: t.Size()}
	l.known[t] = built
	if t.Size() == unsafe.Sizeof(uintptr(0)) && t.Kind() != reflect.Interface {
		zero := reflect.Zero(t).Interface()
		built.fitsInInterface = (*words)(unsafe.Pointer(&zero)).data == nil
	}
	built.fields = l.fieldsOf(t, 0, false)
	return built
}

func (l *Layouts) reachOf(t reflect.Type) Reach {
	switch path := t.PkgPath(); {
	case t.Kind() != reflect.Struct:
		return Owned
	case path != reflect.TypeFor[goja.Object]().PkgPath() && path != reflect.TypeFor[Machine]().PkgPath():
		return l.ReachOf(t)
	}
	switch t.Name() {
	case "Runtime", "Machine", "vm": // goja's type for a machine misdescribes what we keep in it.
		return Root
	case "objectTemplate", "template", "regexpPattern":
		return Shared
	}
	return Owned
}

func (l *Layouts) fieldsOf(t reflect.Type, offset uintptr, shared bool) (fields []layoutField) {
	f := layoutField{offset: offset, kind: t.Kind(), typ: t}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[Handle]():
		f.element = l.build(reflect.TypeFor[goja.Object]())
	case kind == reflect.Struct:
		shared = shared || l.reachOf(t) == Shared
		for member := range t.Fields() {
			if member.Name != "interruptVal" { // Any goroutine may set a machine's.
				fields = append(fields, named(member.Name, l.fieldsOf(member.Type, offset+member.Offset, shared))...)
			}
		}
		return fields
	case kind == reflect.Array:
		for i := 0; i < t.Len() && !isScalar(t.Elem()); i++ {
			fields = append(fields, l.fieldsOf(t.Elem(), offset+uintptr(i)*t.Elem().Size(), shared)...)
		}
		return fields
	case kind == reflect.String:
		f.element = l.build(reflect.TypeFor[byte]())
	case kind == reflect.Slice && (!shared || isScalar(t.Elem())):
		f.element = l.build(t.Elem())
	case shared:
		return nil
	case kind == reflect.Pointer && l.reachOf(t.Elem()) != Root:
		f.element = l.build(t.Elem())
	case kind == reflect.Map:
		f.key, f.element = l.build(t.Key()), l.build(t.Elem())
	case kind == reflect.Interface && t != reflect.TypeFor[Instruction]():
		f.hasMethods = t.NumMethod() > 0
	case kind != reflect.Func:
		return nil
	}
	return []layoutField{f}
}

func named(name string, fields []layoutField) []layoutField {
	for i := range fields {
		fields[i].name = cmp.Or(fields[i].name, name)
	}
	return fields
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }
