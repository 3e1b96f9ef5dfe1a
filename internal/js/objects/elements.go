package objects

import (
	"maps"
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// elements is the properties of an object whose keys are indexes. Those near 0 are in a
// slice, in which nil is a hole, and any others are in a map.
type elements struct {
	dense  []Value
	extra  *extraElements
	length uint32 // Of an array, which may end in more holes than the slice has.

	// special is set for good once there is a descriptor or a map, or an array cannot grow.
	special     bool
	fixedLength bool
}

type extraElements struct {
	sparse map[uint32]Value // Every index is beyond the slice.
	front  []Value          // Room before the slice, for unshift.
}

// maxGap is how far beyond the slice an index can be and still extend it.
const maxGap = 1024

// indexed returns nil if the object has never had an element. The methods that only read accept that.
func (o *Object) indexed() *elements {
	if array := o.asArray(); array != nil {
		return &array.elements
	}
	if o.rare != nil {
		return o.rare.elements
	}
	return nil
}

// HasElements is false if the object is certain to have none.
func (o *Object) HasElements() bool {
	e := o.indexed()
	return e != nil && (len(e.dense) > 0 || len(e.sparse()) > 0)
}

// Element returns an element that is plain data, or else nil.
func (o *Object) Element(index int64) Value {
	if o.rare == nil || o.rare.elements == nil || uint64(index) >= uint64(len(o.rare.elements.dense)) {
		return nil
	}
	if entry := o.rare.elements.dense[index]; !gojaabi.IsDescriptor(entry) {
		return entry
	}
	return nil
}

func (o *Object) storeElement(index uint32, entry Value) {
	e := o.indexed()
	if e == nil {
		e = new(elements)
		o.rareParts().elements = e
	}
	e.store(index, entry)
	e.length = max(e.length, index+1)
}

func (e *elements) sparse() map[uint32]Value {
	if e.extra == nil {
		return nil
	}
	return e.extra.sparse
}

func (e *elements) extras() *extraElements {
	if e.extra == nil {
		e.extra = new(extraElements)
	}
	return e.extra
}

func (e *elements) at(index uint32) Value {
	switch {
	case e == nil:
		return nil
	case int(index) < len(e.dense):
		return e.dense[index]
	}
	return e.sparse()[index]
}

func (e *elements) holdsPlainData(index uint32) bool {
	return e != nil && int(index) < len(e.dense) && e.dense[index] != nil && !gojaabi.IsDescriptor(e.dense[index])
}

func (e *elements) store(index uint32, entry Value) {
	e.special = e.special || gojaabi.IsDescriptor(entry)
	switch gap := int(index) - len(e.dense); {
	case gap < 0:
		e.dense[index] = entry
	case len(e.sparse()) == 0 && (gap <= fewKeys || gap <= maxGap && gap <= 64+len(e.dense)/2):
		e.extend(int(index) + 1)
		e.dense[index] = entry
	default:
		e.storeSparse(index, entry)
	}
}

// extend relies on the spare capacity of the slice being all holes.
func (e *elements) extend(length int) {
	if length > cap(e.dense) {
		e.grow(length)
	}
	e.dense = e.dense[:length]
}

func (e *elements) grow(length int) {
	old := e.dense
	e.dense = slices.Grow(old, max(length, 4, len(old)+len(old)/2)-len(old))
	if len(old) <= maxInlineElements {
		clear(old) // It may be part of the array's own allocation.
	}
	if e.extra != nil {
		e.extra.front = nil
	}
}

func (e *elements) storeSparse(index uint32, entry Value) {
	extra := e.extras()
	if extra.sparse == nil {
		extra.sparse = map[uint32]Value{}
	}
	count := len(extra.sparse)
	extra.sparse[index] = entry
	e.special = true

	// Look again each time that the map has doubled.
	if len(extra.sparse) > count && count >= fewKeys && count&(count-1) == 0 {
		e.makeDenseIfFull()
	}
}

func (e *elements) makeDenseIfFull() {
	const maxHolesPerElement = 8

	highest := 0
	for index := range e.extra.sparse {
		highest = max(highest, int(index))
	}
	if highest-len(e.dense) > len(e.extra.sparse)*maxHolesPerElement {
		return
	}
	e.extend(highest + 1)
	for index, entry := range e.extra.sparse {
		e.dense[index] = entry
	}
	e.extra.sparse = nil
}

func (e *elements) remove(index uint32) {
	if int(index) >= len(e.dense) {
		delete(e.extra.sparse, index)
		return
	}
	e.dense[index] = nil
}

// indexes lists in ascending order the elements for which wanted is true.
func (e *elements) indexes(wanted func(entry Value) bool) (list []uint32) {
	if e == nil {
		return nil
	}
	for index, entry := range e.dense {
		if entry != nil && wanted(entry) {
			list = append(list, uint32(index))
		}
	}
	for _, index := range slices.Sorted(maps.Keys(e.sparse())) {
		if wanted(e.extra.sparse[index]) {
			list = append(list, index)
		}
	}
	return list
}

func (e *elements) replaceEach(replace func(entry Value) Value) {
	for _, index := range e.indexes(func(Value) bool { return true }) {
		e.store(index, replace(e.at(index)))
	}
}

// truncate removes the elements from length on, as far as they allow, and returns the length that is left.
func (e *elements) truncate(length uint32) uint32 {
	if e.special {
		length = e.afterLastPermanent(length)
		maps.DeleteFunc(e.sparse(), func(index uint32, _ Value) bool { return index >= length })
	}
	if int(length) < len(e.dense) {
		clear(e.dense[length:])
		e.dense = e.dense[:length]
		e.shrink()
	}
	return length
}

func (e *elements) afterLastPermanent(length uint32) uint32 {
	consider := func(index uint32, entry Value) {
		if d := gojaabi.DescriptorOf(entry); d != nil && !d.Configurable {
			length = max(length, index+1)
		}
	}
	for index := int(length); index < len(e.dense); index++ {
		consider(uint32(index), e.dense[index])
	}
	for index, entry := range e.sparse() {
		consider(index, entry)
	}
	return length
}

func (e *elements) shrink() {
	const smallCapacity = 1024
	if cap(e.dense) > max(4*len(e.dense), smallCapacity) {
		e.dense = append(make([]Value, 0, 2*len(e.dense)), e.dense...)
		if e.extra != nil {
			e.extra.front = nil
		}
	}
}
