package engine

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// A mirror is a type of ours that repeats the layout of a private one.

// An unreadSlice stands for a slice of any type.
type unreadSlice []struct{}

// offsetOf finds a field by name, within nested structs, and checks that T mirrors it.
func offsetOf[T any](owner reflect.Type, path ...string) uintptr {
	offset, found := findField[T](owner, path...)
	if !found {
		panic(fmt.Sprintf("engine: %s no longer has the field %s", owner, strings.Join(path, ".")))
	}
	return offset
}

// A fieldQuery is a key of knownFields, which remembers the results of a slow search.
type fieldQuery struct {
	mirror, owner reflect.Type
	path          string
}

var knownFields sync.Map

const absentField = ^uintptr(0)

func findField[T any](owner reflect.Type, path ...string) (offset uintptr, found bool) {
	query := fieldQuery{reflect.TypeFor[T](), owner, strings.Join(path, ".")}
	known, found := knownFields.Load(query)
	if !found {
		known, _ = knownFields.LoadOrStore(query, searchFields(query.mirror, owner, path))
	}
	return known.(uintptr), known.(uintptr) != absentField
}

func searchFields(mirror, owner reflect.Type, path []string) (offset uintptr) {
	for _, name := range path {
		field, found := owner.FieldByName(name)
		if !found {
			return absentField
		}
		for _, index := range field.Index {
			offset += owner.Field(index).Offset
			owner = owner.Field(index).Type
		}
	}
	checkMirror(mirror, owner)
	return offset
}

// checkMirror panics unless a value of the type actual can be used as a mirror:
// the same sizes, and the same names, offsets and types of fields, all the way
// down. unsafe.Pointer stands for a pointer, map or function that is never followed.
func checkMirror(mirror, actual reflect.Type) {
	if mirror != actual && !(layoutCheck{}).matches(mirror, actual) {
		panic(fmt.Sprintf("engine: %s no longer has the layout of %s", actual, mirror))
	}
}

// A layoutCheck holds the pairs of structs that have been entered, since they can refer to themselves.
type layoutCheck map[[2]reflect.Type]bool

func (entered layoutCheck) matches(mirror, actual reflect.Type) bool {
	switch {
	case mirror == actual || entered[[2]reflect.Type{mirror, actual}]:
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
	case reflect.Interface:
		return mirror.NumMethod() == 1 && actual.NumMethod() == 1 && mirror.Method(0).Name == actual.Method(0).Name
	case reflect.Struct:
		entered[[2]reflect.Type{mirror, actual}] = true
		return entered.fieldsMatch(mirror, actual)
	case reflect.Map:
		return mirror.Key() == actual.Key() && entered.matches(mirror.Elem(), actual.Elem())
	case reflect.Func:
		return actual.ConvertibleTo(mirror)
	}
	return true
}

func (entered layoutCheck) fieldsMatch(mirror, actual reflect.Type) bool {
	if mirror.NumField() != actual.NumField() {
		return false
	}
	for i := range mirror.NumField() {
		ours, theirs := mirror.Field(i), actual.Field(i)
		named := ours.Name == theirs.Name || ours.Anonymous && theirs.Anonymous
		if !named || ours.Offset != theirs.Offset || !entered.matches(ours.Type, theirs.Type) {
			return false
		}
	}
	return true
}
