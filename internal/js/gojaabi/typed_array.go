package gojaabi

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// ByteArrays makes one realm's Uint8Arrays.
type ByteArrays struct {
	vm                           *goja.Runtime
	constructor, memoryPrototype *goja.Object
}

// NewByteArrays takes the realm's Uint8Array and ArrayBuffer.prototype.
func NewByteArrays(vm *goja.Runtime, uint8Array, arrayBufferPrototype *goja.Object) ByteArrays {
	return ByteArrays{vm, uint8Array, arrayBufferPrototype}
}

type byteView struct {
	Handle
	typedArrayObject
}

// New makes an array that owns data, in one allocation with its ArrayBuffer.
func (b ByteArrays) New(prototype *goja.Object, data []byte) *goja.Object {
	whole := &struct {
		byteView
		owner  Handle
		memory arrayBufferObject
	}{}
	whole.memory.data = data
	b.bind(&whole.owner, objectKinds.arrayBuffer, &whole.memory.ordinaryObject, b.memoryPrototype)
	return b.place(&whole.byteView, prototype, &whole.memory, 0, len(data))
}

// Slice makes an array over some of the bytes of a typed array. It returns nil if
// the parent is no typed array, or has no such range.
func (b ByteArrays) Slice(prototype, parent *goja.Object, start, end int) *goja.Object {
	array := objectOfKind[typedArrayObject](parent, objectKinds.typedArray)
	if array == nil || array.viewedArrayBuf.detached || start < 0 || start > end || end > array.length*array.elemSize {
		return nil
	}
	return b.place(new(byteView), prototype, array.viewedArrayBuf, array.offset*array.elemSize+start, end-start)
}

func (b ByteArrays) place(v *byteView, prototype *goja.Object, memory *arrayBufferObject, offset, length int) *goja.Object {
	v.viewedArrayBuf, v.defaultCtor = memory, b.constructor
	v.offset, v.length, v.elemSize = offset, length, 1
	v.typedArray = words{objectKinds.uint8s, unsafe.Pointer(&memory.data)}
	return b.bind(&v.Handle, objectKinds.typedArray, &v.ordinaryObject, prototype)
}

func (b ByteArrays) bind(h *Handle, kind unsafe.Pointer, self *ordinaryObject, prototype *goja.Object) *goja.Object {
	self.val = h.Bind(b.vm, implementationOfKind(kind, self))
	self.class, self.prototype, self.extensible = "Object", prototype, true
	self.values = map[unistring.String]goja.Value{}
	return self.val
}

// Uint8s returns the memory of a Uint8Array, and whether v is one. A detached array
// is empty.
func Uint8s(v goja.Value) (data []byte, ok bool) {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil || array.typedArray.kind != objectKinds.uint8s {
		return nil, false
	}
	if array.viewedArrayBuf.detached {
		return nil, true
	}
	end := array.offset + array.length
	return array.viewedArrayBuf.data[array.offset:end:end], true
}

// TypedBytes returns the memory of a typed array. It is nil for a detached one, or any other value.
func TypedBytes(v goja.Value) []byte {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil || array.viewedArrayBuf.detached {
		return nil
	}
	return array.viewedArrayBuf.data[array.offset*array.elemSize:][:array.length*array.elemSize]
}

// TypedLength returns how many elements a typed array has, and whether v is one.
func TypedLength(v goja.Value) (int, bool) {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil || array.viewedArrayBuf.detached {
		return 0, array != nil
	}
	return array.length, true
}

// An ElementKind identifies the type of a typed array's elements. The zero one is that of no array.
type ElementKind struct{ table unsafe.Pointer }

// ElementKindOf returns the kind of a typed array's elements and the name of its class,
// such as "Int32Array". The name is empty for any other value.
func ElementKindOf(v goja.Value) (ElementKind, string) {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil {
		return ElementKind{}, ""
	}
	elements := *(*Instruction)(unsafe.Pointer(&array.typedArray)) // Any interface serves to find the type.
	name := reflect.TypeOf(elements).Elem().Name()
	return ElementKind{array.typedArray.kind}, string(name[0]-'a'+'A') + name[1:]
}

// SameElements reports whether two values are typed arrays of one kind.
func SameElements(a, b goja.Value) bool {
	first, second := objectOfKind[typedArrayObject](a, objectKinds.typedArray), objectOfKind[typedArrayObject](b, objectKinds.typedArray)
	return first != nil && second != nil && first.typedArray.kind == second.typedArray.kind
}

// Element is the Go types of the elements of typed arrays.
type Element interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | float32 | float64
}

// ElementAt returns the place of an element. It is nil unless v is a typed array of that
// kind, with elements of T's size, that has the index.
func ElementAt[T Element](v goja.Value, kind ElementKind, index int64) *T {
	array := objectOfKind[typedArrayObject](v, objectKinds.typedArray)
	if array == nil || array.typedArray.kind != kind.table || uint64(index) >= uint64(array.length) {
		return nil
	}
	size, memory := int(unsafe.Sizeof(T(0))), array.viewedArrayBuf.data
	if start := (array.offset + int(index)) * size; start+size <= len(memory) { // A detached buffer has none.
		return (*T)(unsafe.Pointer(&memory[start]))
	}
	return nil
}

// NamedKeys returns the names of the properties of a typed array that are not its
// elements: the enumerable ones, or all. It reports whether the object is a typed array.
func NamedKeys(object *goja.Object, all bool) ([]goja.Value, bool) {
	array := objectOfKind[typedArrayObject](object, objectKinds.typedArray)
	if array == nil {
		return nil, false
	}
	return implementationOfKind(objectKinds.plain, &array.ordinaryObject).StringKeys(all, nil), true
}
