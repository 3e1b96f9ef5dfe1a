package gojaabi

import (
	"math"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
)

// These make and read values without the type switches of goja's ToValue and Export.

// kinds holds the first word of each of goja's sorts of value.
var kinds struct {
	integer, float, boolean, undefined, null, descriptor typeWord
	ascii, utf16, imported, rope                         typeWord

	// The same four, for a goja.String.
	asciiString, utf16String, importedString, ropeString typeWord
}

// The constants are set by Check, and never change.
var (
	Undefined, Null, True, False, EmptyString goja.Value

	smallIntegers [smallIntegerCount]int64
	characters    [utf8.RuneSelf]string
)

const (
	// MaxInteger is the largest number that has the form of an integer. Every whole
	// number up to it must have that form, or a Map would take it for another key.
	MaxInteger = 1 << 53

	lowestSmallInteger = -128
	smallIntegerCount  = 1024 - lowestSmallInteger
)

func makeConstants(vm *goja.Runtime) {
	Undefined, Null = goja.Undefined(), goja.Null()
	True, False, EmptyString = vm.ToValue(true), vm.ToValue(false), ASCII("")
	for i := range smallIntegers {
		smallIntegers[i] = int64(i) + lowestSmallInteger
	}
	all := make([]byte, len(characters))
	for i := range characters {
		all[i] = byte(i)
		characters[i] = unsafe.String(&all[i], 1)
	}
}

func wordsOf(value goja.Value) words { return *(*words)(unsafe.Pointer(&value)) }

func kindOf(value goja.Value) typeWord { return (*words)(unsafe.Pointer(&value)).kind }

func valueOf(kind typeWord, data unsafe.Pointer) goja.Value {
	return *(*goja.Value)(unsafe.Pointer(&words{kind, data}))
}

// Identical reports whether two values are the same in memory. Equal values need not be.
func Identical(a, b goja.Value) bool { return wordsOf(a) == wordsOf(b) }

// SameKind reports whether two values have the same form, such as that of an integer.
func SameKind(a, b goja.Value) bool { return kindOf(a) == kindOf(b) }

// IsUndefined is false for nil.
func IsUndefined(value goja.Value) bool { return kindOf(value) == kinds.undefined }

// IsNull reports whether value is null.
func IsNull(value goja.Value) bool { return kindOf(value) == kinds.null }

// IsNullish reports whether value is undefined or null.
func IsNullish(value goja.Value) bool {
	return kindOf(value) == kinds.undefined || kindOf(value) == kinds.null
}

// OrUndefined replaces the nil with which goja says that something is absent.
func OrUndefined(value goja.Value) goja.Value {
	if value == nil {
		return Undefined
	}
	return value
}

// IsUnresolved reports whether value is what goja loads for a name that nothing declares.
func IsUnresolved(value goja.Value) bool { return reflect.TypeOf(value).Name() == "valueUnresolved" }

// Boolean converts a bool.
func Boolean(truth bool) goja.Value {
	if truth {
		return True
	}
	return False
}

// AsBoolean returns a value that is true or false.
func AsBoolean(value goja.Value) (truth, ok bool) {
	if w := wordsOf(value); w.kind == kinds.boolean {
		return *(*bool)(w.data), true
	}
	return false, false
}

// Truthy is ToBoolean.
func Truthy(value goja.Value) bool {
	switch w := wordsOf(value); w.kind {
	case kinds.boolean:
		return *(*bool)(w.data)
	case kinds.undefined, kinds.null:
		return false
	case kinds.integer:
		return *(*int64)(w.data) != 0
	}
	_, isObject := value.(*goja.Object)
	return isObject || value.ToBoolean()
}

// AsInteger returns a number that has the form of an integer.
func AsInteger(value goja.Value) (int64, bool) {
	if w := wordsOf(value); w.kind == kinds.integer {
		return *(*int64)(w.data), true
	}
	return 0, false
}

// AsNumber returns any number.
func AsNumber(value goja.Value) (float64, bool) {
	switch w := wordsOf(value); w.kind {
	case kinds.integer:
		return float64(*(*int64)(w.data)), true
	case kinds.float:
		return *(*float64)(w.data), true
	}
	return 0, false
}

// IsNumber reports whether value is a number.
func IsNumber(value goja.Value) bool {
	return kindOf(value) == kinds.integer || kindOf(value) == kinds.float
}

// Whole returns the integer that a number must have the form of, if there is one.
func Whole(number float64) (int64, bool) {
	integer := int64(number)
	exact := float64(integer) == number && uint64(integer+MaxInteger) <= 2*MaxInteger
	return integer, exact && (integer != 0 || math.Float64bits(number) == 0)
}

// Integer converts an integer whose size is at most MaxInteger.
func Integer(integer int64) goja.Value {
	if index := uint64(integer - lowestSmallInteger); index < smallIntegerCount {
		return valueOf(kinds.integer, unsafe.Pointer(&smallIntegers[index]))
	}
	boxed := integer
	return valueOf(kinds.integer, unsafe.Pointer(&boxed))
}

// Number converts any number.
func Number(number float64) goja.Value {
	if integer, whole := Whole(number); whole {
		return Integer(integer)
	}
	if math.IsNaN(number) {
		return goja.NaN()
	}
	boxed := number
	return valueOf(kinds.float, unsafe.Pointer(&boxed))
}

// KeepWhole makes an integer of a whole number that goja has left as a float, which would be another key in a Map.
func KeepWhole(value goja.Value) goja.Value {
	if w := wordsOf(value); w.kind == kinds.float {
		if integer, whole := Whole(*(*float64)(w.data)); whole {
			return Integer(integer)
		}
	}
	return value
}

// A numberSlab is memory for several numbers, which costs as little to allocate as one.
// It is small because one live number keeps it all.
type numberSlab [16]uint64

// Integer is the package's Integer, at a fraction of the cost.
func (m *Machine) Integer(integer int64) goja.Value {
	return valueOf(kinds.integer, m.placeOf(integer))
}

func (m *Machine) placeOf(integer int64) unsafe.Pointer {
	if uint64(integer-lowestSmallInteger) < smallIntegerCount {
		return unsafe.Pointer(&smallIntegers[integer-lowestSmallInteger])
	}
	return m.box(uint64(integer))
}

// Number is the package's Number, at a fraction of the cost.
func (m *Machine) Number(number float64) goja.Value {
	if integer, whole := Whole(number); whole {
		return m.Integer(integer)
	}
	if math.IsNaN(number) {
		return goja.NaN()
	}
	return valueOf(kinds.float, m.box(math.Float64bits(number)))
}

func (m *Machine) box(bits uint64) unsafe.Pointer {
	if m.freeNumbers == 0 {
		m.numbers, m.freeNumbers = new(numberSlab), uint(len(numberSlab{}))
	}
	m.freeNumbers--
	place := &m.numbers[m.freeNumbers%uint(len(numberSlab{}))]
	*place = bits
	return unsafe.Pointer(place)
}
