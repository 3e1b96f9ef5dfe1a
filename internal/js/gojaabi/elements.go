package gojaabi

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/dop251/goja"
)

// An ElementType is that of a typed array.
type ElementType uint8

// The types. The zero one is that of no array.
const (
	Int8 ElementType = iota + 1
	Uint8
	Uint8Clamped
	Int16
	Uint16
	Int32
	Uint32
	BigInt64
	BigUint64
	Float16
	Float32
	Float64
)

var elementTypes = [...]struct {
	class string
	size  int
}{
	Int8: {"Int8Array", 1}, Uint8: {"Uint8Array", 1}, Uint8Clamped: {"Uint8ClampedArray", 1},
	Int16: {"Int16Array", 2}, Uint16: {"Uint16Array", 2}, Int32: {"Int32Array", 4}, Uint32: {"Uint32Array", 4},
	BigInt64: {"BigInt64Array", 8}, BigUint64: {"BigUint64Array", 8},
	Float16: {"Float16Array", 2}, Float32: {"Float32Array", 4}, Float64: {"Float64Array", 8},
}

// ElementTypes goes through them all.
func ElementTypes(yield func(ElementType) bool) {
	for t := Int8; t <= Float64 && yield(t); {
		t++
	}
}

// Class returns the name of the arrays' class, or "".
func (t ElementType) Class() string { return elementTypes[t].class }

// Size is in bytes.
func (t ElementType) Size() int { return elementTypes[t].size }

// IsFloat is false for integers, and for no array.
func (t ElementType) IsFloat() bool { return t >= Float16 }

// Elements reads and writes those of the typed arrays of one type. The zero value serves no array.
type Elements struct {
	Type  ElementType
	table typeWord
}

// ElementsOf is for any value. It is slow.
func ElementsOf(v goja.Value) Elements {
	if array := objectOfKind[typedArrayObject](v, objectKinds.typedArray); array != nil {
		elements := *(*Instruction)(unsafe.Pointer(&array.typedArray)) // Any interface serves to find the type.
		name := reflect.TypeOf(elements).Elem().Name()
		for t := range ElementTypes {
			if strings.EqualFold(name, t.Class()) {
				return Elements{t, array.typedArray.kind}
			}
		}
	}
	return Elements{}
}

// place gives nil unless v is an array of the type that has the index.
func (e *Elements) place(v goja.Value, index int64) unsafe.Pointer {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil || array.typedArray.kind != e.table || uint64(index) >= uint64(array.length) {
		return nil
	}
	start := (array.offset + int(index)) * array.elemSize
	if memory := array.viewedArrayBuf.data; start+array.elemSize <= len(memory) { // A detached buffer has none.
		return unsafe.Pointer(&memory[start])
	}
	return nil
}

// Integer returns an element, if there is one that is a number and an integer by its type.
func (e *Elements) Integer(v goja.Value, index int64) (int64, bool) {
	if place := e.place(v, index); place != nil {
		switch e.Type {
		case Uint8, Uint8Clamped:
			return int64(*(*uint8)(place)), true
		case Int8:
			return int64(*(*int8)(place)), true
		case Int16:
			return int64(*(*int16)(place)), true
		case Uint16:
			return int64(*(*uint16)(place)), true
		case Int32:
			return int64(*(*int32)(place)), true
		case Uint32:
			return int64(*(*uint32)(place)), true
		}
	}
	return 0, false
}

// Float is Integer for the two types that Go has.
func (e *Elements) Float(v goja.Value, index int64) (float64, bool) {
	switch place := e.place(v, index); {
	case place != nil && e.Type == Float32:
		return float64(*(*float32)(place)), true
	case place != nil && e.Type == Float64:
		return *(*float64)(place), true
	}
	return 0, false
}

// SetInteger reports whether it has stored the integer.
func (e *Elements) SetInteger(v goja.Value, index, integer int64) bool {
	place := e.place(v, index)
	if place == nil {
		return false
	}
	switch e.Type {
	case Int8, Uint8:
		*(*uint8)(place) = uint8(integer)
	case Uint8Clamped:
		*(*uint8)(place) = uint8(min(max(integer, 0), 0xff))
	case Int16, Uint16:
		*(*uint16)(place) = uint16(integer)
	case Int32, Uint32:
		*(*uint32)(place) = uint32(integer)
	default:
		return e.SetFloat(v, index, float64(integer))
	}
	return true
}

// SetFloat is SetInteger for the types of Float.
func (e *Elements) SetFloat(v goja.Value, index int64, number float64) bool {
	switch place := e.place(v, index); {
	case place != nil && e.Type == Float32:
		*(*float32)(place) = float32(number)
	case place != nil && e.Type == Float64:
		*(*float64)(place) = number
	default:
		return false
	}
	return true
}
