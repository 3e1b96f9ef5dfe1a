package gojaabi

import (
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

func (b ByteArrays) bind(h *Handle, kind typeWord, self *ordinaryObject, prototype *goja.Object) *goja.Object {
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

// BareTypedArray returns the prototype and length of a typed array that has no named
// properties and is not detached. For any other value the prototype is nil.
func BareTypedArray(v goja.Value) (prototype *goja.Object, length int) {
	if array := objectOfKind[typedArrayObject](v, objectKinds.typedArray); array != nil && len(array.propNames) == 0 && !array.viewedArrayBuf.detached {
		return array.prototype, array.length
	}
	return nil, 0
}

// SameElements reports whether two values are typed arrays of one kind.
func SameElements(a, b goja.Value) bool {
	first, second := objectOfKind[typedArrayObject](a, objectKinds.typedArray), objectOfKind[typedArrayObject](b, objectKinds.typedArray)
	return first != nil && second != nil && first.typedArray.kind == second.typedArray.kind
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
