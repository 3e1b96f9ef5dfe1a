package objects

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// An Array is an Array exotic object.
type Array struct {
	Object
	elements
}

// ArrayOf returns nil unless value is an array of ours.
func ArrayOf(value Value) *Array {
	if object, ok := value.(*goja.Object); ok {
		array, _ := gojaabi.ImplementationOf(object).(*Array)
		return array
	}
	return nil
}

func (o *Object) asArray() *Array {
	if o.shape.family != gojaabi.ArrayFamily {
		return nil
	}
	return o.Self().(*Array)
}

// asArrayLength returns nil unless the object is an array and key is "length".
func (o *Object) asArrayLength(key Key) *Array {
	if o.shape.family != gojaabi.ArrayFamily || key.name != "length" {
		return nil
	}
	return o.Self().(*Array)
}

const maxInlineElements = 8

type withElements[Storage any] struct {
	Array
	storage Storage
}

// NewBlankArray makes an array of holes, which has room for more.
func (r *Realm) NewBlankArray(length, room int) (a *Array) {
	room = max(length, room)
	r.Reserve(float64(room) * ValueSize)
	switch {
	case room == 0:
		a = new(Array)
	case room <= 2:
		block := new(withElements[[2]Value])
		a, block.dense = &block.Array, block.storage[:length]
	case room <= 4:
		block := new(withElements[[4]Value])
		a, block.dense = &block.Array, block.storage[:length]
	case room <= maxInlineElements:
		block := new(withElements[[maxInlineElements]Value])
		a, block.dense = &block.Array, block.storage[:length]
	default:
		a = new(Array)
		a.dense = make([]Value, length, room)
	}
	a.length, a.shape, a.prototype = uint32(length), r.shapes.array, r.ArrayPrototype.Value()
	a.Bind(r.VM, a)
	return a
}

// NewArray makes an array that takes over a slice, in which nil is a hole.
func (r *Realm) NewArray(values []Value) *goja.Object {
	array := r.NewBlankArray(0, 0).Value()
	SetElements(array, values)
	return array
}

// ArrayFrom makes an array of a copy of values.
func (r *Realm) ArrayFrom(values ...Value) *goja.Object {
	a := r.NewBlankArray(len(values), 0)
	copy(a.dense, values)
	return a.Value()
}

// Len returns the length.
func (a *Array) Len() int { return int(a.length) }

// At returns an element that is plain data, or else nil.
func (a *Array) At(index int64) Value {
	if uint64(index) < uint64(len(a.dense)) && !gojaabi.IsDescriptor(a.dense[index]) {
		return a.dense[index]
	}
	return nil
}

// Overwrite changes an element that is plain data, and reports whether there was one.
func (a *Array) Overwrite(index int64, value Value) bool {
	if uint64(index) < uint64(len(a.dense)) && !a.special && a.dense[index] != nil {
		a.dense[index] = value
		return true
	}
	return false
}

// Storage returns the slice of an array that is only that: it can grow, has no element with
// attributes, and inherits none. So a nil in it is absent, and reads as undefined. The slice
// may be changed, and is good until a script runs.
func (a *Array) Storage() (elements []Value, ok bool) {
	if a == nil || a.special || int(a.length) != len(a.dense) || !a.shape.realm.inheritsNoElements(a.prototype) {
		return nil, false
	}
	return a.dense, true
}

func (r *Realm) inheritsNoElements(prototype *goja.Object) bool {
	arrays, objects := r.ArrayPrototype, r.ObjectPrototype
	if prototype == arrays.Value() && arrays.prototype == objects.Value() {
		return arrays.length == 0 && (objects.rare == nil || !objects.HasElements())
	}
	return hasNoElements(prototype)
}

func hasNoElements(link *goja.Object) bool {
	for link != nil {
		o := Of(link)
		if o == nil || o.HasElements() {
			return false
		}
		link = o.prototype
	}
	return true
}

// Append adds an element, or a hole for nil, to an array that has Storage.
func (a *Array) Append(value Value) {
	last := len(a.dense)
	if last == cap(a.dense) {
		a.makeRoom()
	}
	a.dense = a.dense[:last+1]
	a.dense[last] = value
	a.length++
}

// maxDense is about the most elements that V8 stores in one array.
const maxDense = 1 << 27

// CheckDenseLength throws if no array can hold so many elements, and otherwise returns the number.
func (r *Realm) CheckDenseLength(length int64) int64 {
	if length > maxDense {
		panic(r.NewError(RangeError, "Invalid array length"))
	}
	if bytes := float64(length) * ValueSize; bytes > r.memoryLimit {
		r.Reserve(bytes)
	}
	return length
}

func (a *Array) makeRoom() {
	a.Realm().CheckDenseLength(int64(len(a.dense)) + 1)
	a.Realm().Reserve(float64(len(a.dense)) * ValueSize / 2)
	a.grow(len(a.dense) + 1)
}

// Resize changes the length of an array that has Storage, and returns that.
func (a *Array) Resize(length int) []Value {
	if length > len(a.dense) {
		a.extend(length)
	} else {
		a.truncate(uint32(length))
	}
	a.length = uint32(length)
	return a.dense
}

// DropFirst removes elements from the front of an array that has Storage, in constant time for each.
func (a *Array) DropFirst(count int) {
	clear(a.dense[:count])
	a.length -= uint32(count)
	if a.length == 0 {
		a.dense = a.dense[:0] // So a queue that is often empty keeps its memory.
		return
	}
	if a.extra != nil && a.extra.front != nil {
		a.extra.front = a.extra.front[:len(a.extra.front)+count]
	}
	a.dense = a.dense[count:]
}

// AddFirst adds holes at the front of an array that has Storage, in amortised constant time
// for each, and returns the storage.
func (a *Array) AddFirst(count int) []Value {
	if count == 0 {
		return a.dense
	}
	length := len(a.dense)
	a.length += uint32(count)
	if length <= maxInlineElements && a.extra == nil {
		a.extend(length + count)
		copy(a.dense[count:], a.dense[:length])
		clear(a.dense[:min(count, length)])
		return a.dense
	}

	extra := a.extras()
	if len(extra.front) < count {
		room := count + length/2
		whole := make([]Value, room+length)
		copy(whole[room:], a.dense)
		extra.front = whole[:room]
	}
	start := len(extra.front) - count
	a.dense, extra.front = extra.front[start:start+count+length], extra.front[:start]
	return a.dense
}

func (a *Array) lengthDescriptor() *gojaabi.Descriptor {
	return &gojaabi.Descriptor{Value: gojaabi.Integer(int64(a.length)), Writable: !a.fixedLength}
}

// ToLength converts what is given as an array's length.
func (r *Realm) ToLength(value Value) uint32 {
	if length, ok := gojaabi.AsInteger(value); ok && length == int64(uint32(length)) {
		return uint32(length)
	}
	length := uint32(value.ToNumber().ToInteger())
	if float64(length) != value.ToFloat() { // The language converts it twice.
		panic(r.NewError(RangeError, "Invalid array length"))
	}
	return length
}

func (a *Array) setLength(value Value, throw bool) bool {
	length := a.shape.realm.ToLength(value)
	if a.fixedLength && length != a.length {
		return a.refuse(throw, "Cannot assign to read only property 'length' of object '[object Array]'")
	}
	return a.SetLen(length) || a.refuse(throw, "Cannot delete property '%d' of [object Array]", a.length-1)
}

// SetLen changes a length that is writable, and reports whether the elements allowed that.
func (a *Array) SetLen(length uint32) bool {
	// Beyond this, the holes at the end take no memory until they are filled.
	const maxPreallocated = 1 << 22

	if length <= a.length {
		a.length = a.truncate(length)
		return a.length == length
	}
	if length <= maxPreallocated && !a.special {
		a.extend(int(length))
	}
	a.length = length
	return true
}

// Densify gives Storage to an array that lacks it only for ending in holes.
func (a *Array) Densify() {
	if !a.special && a.length <= maxDense {
		a.extend(int(a.length))
	}
}

func (a *Array) defineLength(change goja.PropertyDescriptor, throw bool) bool {
	length := a.length
	if change.Value != nil {
		length = a.shape.realm.ToLength(change.Value)
		change.Value = gojaabi.Integer(int64(length))
	}
	if !allows(a.lengthDescriptor(), &change) {
		return a.refuse(throw, "Cannot redefine property: length")
	}
	resized := a.SetLen(length)
	if change.Writable == goja.FLAG_FALSE {
		a.fixedLength, a.special = true, true
	}
	return resized || a.refuse(throw, "Cannot delete property '%d' of [object Array]", a.length-1)
}

// GetStr spares the length its descriptor.
func (a *Array) GetStr(name unistring.String, receiver Value) Value {
	if name == "length" {
		return a.shape.realm.Machine.Integer(int64(a.length))
	}
	return a.Get(NameKey(name), receiver)
}

// GetIdx is quick for plain data.
func (a *Array) GetIdx(index int64, receiver Value) Value {
	if element := a.At(index); element != nil {
		return element
	}
	return a.Get(IndexKey(index), receiver)
}

// HasPropertyIdx is quick for plain data.
func (a *Array) HasPropertyIdx(index int64) bool { return a.At(index) != nil || a.Has(IndexKey(index)) }

// SetOwnIdx is quick for plain data, and for the element after the last.
func (a *Array) SetOwnIdx(index int64, value Value, throw bool) bool {
	if a.Overwrite(index, value) {
		return true
	}
	elements, ok := a.Storage()
	switch {
	case ok && index == int64(len(elements)) && index < maxIndex:
		a.Append(value)
	case ok && uint64(index) < uint64(len(elements)):
		elements[index] = value
	default:
		return a.Set(IndexKey(index), value, throw)
	}
	return true
}

// Export gives a slice.
func (a *Array) Export(met *gojaabi.Exports) any {
	elements := make([]Value, a.length)
	for i := range elements {
		elements[i] = a.GetIdx(int64(i), nil)
	}
	return a.ExportElements(elements, met)
}

// ExportType is that of a slice.
func (a *Array) ExportType() reflect.Type { return reflect.TypeFor[[]any]() }

// IsArray is Array.isArray, which looks through proxies.
func IsArray(object *goja.Object) bool {
	for IsProxy(object) {
		target := ProxyTarget(object)
		if target == nil {
			panic(RealmOf(object).NewError(TypeError, "Cannot perform 'IsArray' on a proxy that has been revoked"))
		}
		object = target
	}
	return object.ClassName() == "Array"
}

// LengthOf is LengthOfArrayLike.
func LengthOf(object *goja.Object) int64 {
	if array := ArrayOf(object); array != nil {
		return int64(array.length)
	}
	return min(max(Property(object, "length").ToInteger(), 0), gojaabi.MaxInteger-1)
}

// NewArguments makes an arguments object that takes over a slice. callee is the entry of that property.
func (r *Realm) NewArguments(values []Value, callee, iterator Value) *goja.Object {
	block := new(struct {
		Object
		storage          [3]Value
		length, iterator gojaabi.Descriptor
		rare             rareParts
		elements         elements
	})
	block.length = gojaabi.Descriptor{Value: gojaabi.Integer(int64(len(values))), Writable: true, Configurable: true}
	block.iterator = gojaabi.Descriptor{Value: iterator, Writable: true, Configurable: true}
	block.storage = [...]Value{block.length.Entry(), callee, block.iterator.Entry()}
	block.elements.dense, block.rare.elements = slices.Clip(values), &block.elements

	o := &block.Object
	o.shape, o.prototype, o.slots, o.rare = r.shapes.arguments, r.ObjectPrototype.Value(), block.storage[:], &block.rare
	return o.Bind(r.VM, o)
}

// ArgumentValues returns the elements of an arguments object that no script has changed
// the form of, and else nil. They are for reading, until a script runs.
func ArgumentValues(value Value) []Value {
	o := Plain(value)
	if o == nil || o.shape != o.shape.realm.shapes.arguments || o.rare.elements.special {
		return nil
	}
	elements := o.rare.elements.dense
	if length, ok := gojaabi.AsInteger(gojaabi.DataOf(o.slots[0])); !ok || int(length) != len(elements) || slices.Contains(elements, nil) {
		return nil
	}
	return elements
}
