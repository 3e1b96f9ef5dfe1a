package gojaabi

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// words is the two halves of an interface value.
type words struct {
	kind typeWord
	data unsafe.Pointer
}

// A typeWord is the address of a type or a method table, which are never collected. The compiler
// takes it for an integer. If it were a pointer here, each conversion would go through memory.
type typeWord uintptr

// pointers is words, for the few uses that need the first as a pointer.
type pointers struct{ kind, data unsafe.Pointer }

// An unreadSlice stands for a slice of any type.
type unreadSlice []struct{}

// A mismatch is a difference between goja and what this package assumes of it.
type mismatch string

func (m mismatch) Error() string { return string(m) }

// offsetOf finds a field by name, within nested structs, and checks that T mirrors it.
func offsetOf[T any](layouts layoutCheck, owner reflect.Type, path ...string) (offset uintptr) {
	fieldType := owner
	for _, name := range path {
		field, found := fieldType.FieldByName(name)
		if !found {
			panic(mismatch(fmt.Sprintf("%s has no field %s", owner, strings.Join(path, "."))))
		}
		for _, index := range field.Index {
			offset += fieldType.Field(index).Offset
			fieldType = fieldType.Field(index).Type
		}
	}
	layouts.require(reflect.TypeFor[T](), fieldType)
	return offset
}

// checkMirror panics unless a value of the type actual can be used as a mirror:
// the same sizes, and the same names, offsets and types of fields, all the way
// down. unsafe.Pointer stands for a pointer, map or function that is never followed.
func checkMirror(mirror, actual reflect.Type) {
	(layoutCheck{}).require(mirror, actual)
}

// A layoutCheck holds the pairs of types that have been entered, since they can refer to themselves.
// A nil one requires nothing.
type layoutCheck map[[2]reflect.Type]bool

func (entered layoutCheck) require(mirror, actual reflect.Type) {
	if entered != nil && !entered.matches(mirror, actual) {
		panic(mismatch(fmt.Sprintf("%s does not have the layout of %s", actual, mirror)))
	}
}

func (entered layoutCheck) matches(mirror, actual reflect.Type) bool {
	if mirror == reflect.TypeFor[*Machine]() {
		mirror = reflect.TypeFor[*machine]() // The rest of a Machine is ours alone.
	}
	switch {
	case mirror == actual:
		return true
	case mirror == reflect.TypeFor[words]():
		return actual.Kind() == reflect.Interface
	case mirror.Kind() == reflect.UnsafePointer:
		return actual.Kind() == reflect.Pointer || actual.Kind() == reflect.Map || actual.Kind() == reflect.Func
	case mirror == reflect.TypeFor[unreadSlice]():
		return actual.Kind() == reflect.Slice
	case mirror.Kind() != actual.Kind() || mirror.Size() != actual.Size():
		return false
	}

	switch mirror.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return entered.matches(mirror.Elem(), actual.Elem())
	case reflect.Map:
		return entered.matches(mirror.Key(), actual.Key()) && entered.matches(mirror.Elem(), actual.Elem())
	case reflect.Interface:
		return !entered.enter(mirror, actual) || entered.methodsMatch(mirror, actual)
	case reflect.Struct:
		return !entered.enter(mirror, actual) || entered.fieldsMatch(mirror, actual)
	case reflect.Func:
		return !entered.enter(mirror, actual) || entered.signaturesMatch(mirror, actual)
	}
	return true
}

// enter reports whether a pair is new.
func (entered layoutCheck) enter(mirror, actual reflect.Type) bool {
	pair := [2]reflect.Type{mirror, actual}
	known := entered[pair]
	entered[pair] = true
	return !known
}

func (entered layoutCheck) fieldsMatch(mirror, actual reflect.Type) bool {
	mirrored := mirror.NumField()
	if mirrored > 0 && mirror.Field(mirrored-1).Tag.Get("abi") == "padding" { // The sizes are known to be equal.
		mirrored--
	}
	if mirrored != actual.NumField() {
		return false
	}
	for i := range mirrored {
		ours, theirs := mirror.Field(i), actual.Field(i)
		named := strings.EqualFold(ours.Name, theirs.Name) || ours.Anonymous && theirs.Anonymous
		if !named || ours.Offset != theirs.Offset || !entered.matches(ours.Type, theirs.Type) {
			return false
		}
	}
	return true
}

// methodsMatch compares two interfaces. A method is called by its position in name
// order, so ours are goja's names with a capital, and "Add" where goja has "_put".
func (entered layoutCheck) methodsMatch(mirror, actual reflect.Type) bool {
	if mirror.NumMethod() != actual.NumMethod() {
		return false
	}
	for i := range mirror.NumMethod() {
		ours, theirs := mirror.Method(i), actual.Method(i)
		named := strings.EqualFold(ours.Name, strings.Replace(theirs.Name, "_put", "add", 1))
		if !named || !entered.matches(ours.Type, theirs.Type) {
			return false
		}
	}
	return true
}

func (entered layoutCheck) signaturesMatch(mirror, actual reflect.Type) bool {
	if mirror.NumIn() != actual.NumIn() || mirror.NumOut() != actual.NumOut() {
		return false
	}
	for i := range mirror.NumIn() {
		if !entered.matches(mirror.In(i), actual.In(i)) {
			return false
		}
	}
	for i := range mirror.NumOut() {
		if !entered.matches(mirror.Out(i), actual.Out(i)) {
			return false
		}
	}
	return true
}
