package engine

import (
	"unsafe"

	"github.com/dop251/goja"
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
	objectHandle
	typedArrayObject
}

// New makes an array that owns data, in one allocation with its ArrayBuffer.
func (b ByteArrays) New(prototype *goja.Object, data []byte) *goja.Object {
	whole := &struct {
		byteView
		owner  objectHandle
		memory arrayBufferObject
	}{}
	whole.memory.data = data
	whole.owner.become(b.vm, kinds.arrayBuffer, kinds.plainClass, &whole.memory.ordinaryObject, b.memoryPrototype)
	return b.place(&whole.byteView, prototype, &whole.memory, 0, len(data))
}

// Slice makes an array over some of the bytes of a typed array. It returns nil if
// the parent is no typed array, or has no such range.
func (b ByteArrays) Slice(prototype, parent *goja.Object, start, end int) *goja.Object {
	array := objectOfKind[typedArrayObject](parent, kinds.typedArray)
	if array == nil || array.viewedArrayBuf.detached || start < 0 || start > end || end > array.length*array.elemSize {
		return nil
	}
	return b.place(new(byteView), prototype, array.viewedArrayBuf, array.offset*array.elemSize+start, end-start)
}

func (b ByteArrays) place(v *byteView, prototype *goja.Object, memory *arrayBufferObject, offset, length int) *goja.Object {
	v.viewedArrayBuf, v.defaultCtor = memory, b.constructor
	v.offset, v.length, v.elemSize = offset, length, 1
	v.typedArray = words{kinds.uint8s, unsafe.Pointer(&memory.data)}
	return v.become(b.vm, kinds.typedArray, kinds.plainClass, &v.ordinaryObject, prototype)
}

// Uint8s returns the memory of a Uint8Array, and whether v is one. A detached array
// is empty.
func Uint8s(v goja.Value) (data []byte, ok bool) {
	array := objectOfKind[typedArrayObject](v, kinds.typedArray)
	if array == nil || array.typedArray.kind != kinds.uint8s {
		return nil, false
	}
	if array.viewedArrayBuf.detached {
		return nil, true
	}
	end := array.offset + array.length
	return array.viewedArrayBuf.data[array.offset:end:end], true
}
