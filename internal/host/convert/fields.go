package convert

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A field is a struct field as its json tag describes it.
type field struct {
	name                        string
	index                       []int
	tagged                      bool
	omitEmpty, omitZero, quoted bool
}

var fieldCache sync.Map // of []field, by reflect.Type

func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	all := collectFields(t, nil, []reflect.Type{t})
	// Of fields with one name, the shallowest wins, then a tagged one. A tie hides both.
	rank := func(f field) int {
		if f.tagged {
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	fields := slices.DeleteFunc(slices.Clone(all), func(f field) bool {
		return slices.ContainsFunc(all, func(rival field) bool {
			return rival.name == f.name && !slices.Equal(rival.index, f.index) && rank(rival) <= rank(f)
		})
	})
	fieldCache.Store(t, fields)
	return fields
}

func collectFields(t reflect.Type, index []int, enclosing []reflect.Type) (fields []field) {
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		name, rest, _ := strings.Cut(tag, ",")
		options, path, inner := strings.Split(rest, ","), slices.Concat(index, f.Index), f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			if !slices.Contains(enclosing, inner) {
				fields = append(fields, collectFields(inner, path, append(enclosing, inner))...)
			}
		case f.IsExported():
			fields = append(fields, field{
				name: cmp.Or(name, f.Name), index: path, tagged: name != "",
				omitEmpty: slices.Contains(options, "omitempty"), omitZero: slices.Contains(options, "omitzero"),
				quoted: slices.Contains(options, "string") && (inner.Kind() <= reflect.Float64 || inner.Kind() == reflect.String),
			})
		}
	}
	return fields
}

func (f field) omits(v reflect.Value) bool {
	if f.omitZero && v.IsZero() {
		return true
	}
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return f.omitEmpty && v.Len() == 0
	case reflect.Struct:
		return false
	}
	return f.omitEmpty && v.IsZero()
}
