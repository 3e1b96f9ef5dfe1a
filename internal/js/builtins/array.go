package builtins

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

func (r *Realm) replaceArrayMethods() {
	arrays := r.ArrayPrototype
	r.arrayClass = r.Adopt(r.GlobalObject("Array"))
	r.species.init(r)

	arrays.Shortcut("push", r.push)
	arrays.Shortcut("pop", r.pop)
	arrays.Shortcut("shift", r.shift)
	arrays.Shortcut("unshift", r.unshift)
	arrays.Shortcut("splice", r.splice)
	arrays.Shortcut("fill", r.fill)
	arrays.Shortcut("reverse", r.reverse)
	arrays.Shortcut("indexOf", r.indexOf)
	arrays.Shortcut("includes", r.includes)
	arrays.Replace("join", r.join)

	// goja's own arrays take paths in these that go wrong if converting an argument shrinks the array.
	for _, name := range [...]string{"copyWithin", "lastIndexOf", "with", "toSpliced", "toReversed"} {
		arrays.Shortcut(name, func(call Call) Value {
			r.AdoptArray(call.This)
			return nil
		})
	}
	r.replaceArrayCopies()
	r.replaceArrayVisits()
	r.replaceSorts()
}

// storage returns the receiver and its elements, or nil unless that is a plain array.
func (r *Realm) storage(this Value) (*objects.Array, []Value) {
	array := r.AdoptArray(this)
	if elements, ok := array.Storage(); ok {
		return array, elements
	}
	return nil, nil
}

func (r *Realm) push(call Call) Value {
	array, _ := r.storage(call.This)
	if array == nil {
		return nil
	}
	for _, value := range call.Arguments {
		array.Append(gojaabi.OrUndefined(value))
	}
	return r.Machine.Integer(int64(array.Len()))
}

func (r *Realm) pop(call Call) Value {
	array, elements := r.storage(call.This)
	if len(elements) == 0 {
		return nil
	}
	last := elements[len(elements)-1]
	array.Resize(len(elements) - 1)
	return gojaabi.OrUndefined(last)
}

func (r *Realm) shift(call Call) Value {
	array, elements := r.storage(call.This)
	if len(elements) == 0 {
		return nil
	}
	first := elements[0]
	array.DropFirst(1)
	return gojaabi.OrUndefined(first)
}

func (r *Realm) unshift(call Call) Value {
	array, _ := r.storage(call.This)
	if array == nil {
		return nil
	}
	copy(array.AddFirst(len(call.Arguments)), call.Arguments)
	return r.Machine.Integer(int64(array.Len()))
}

// splice moves whichever side of the gap is shorter.
func (r *Realm) splice(call Call) Value {
	array, elements := r.copyableStorage(call.This)
	start, hasStart := relativePosition(call.Argument(0), len(elements), 0)
	count, hasCount := position(call.Argument(1), len(elements)-start, 0)
	if array == nil || !hasStart || !hasCount {
		return nil
	}
	if len(call.Arguments) == 1 {
		count = len(elements) - start
	}

	removed, items := r.ArrayFrom(elements[start:start+count]...), argumentsFrom(call, 2)
	length, growth := len(elements), len(items)-count
	movesFront := start < length-start-count
	switch {
	case growth > 0 && movesFront:
		elements = array.AddFirst(growth)
		copy(elements, elements[growth:growth+start])
	case growth > 0:
		elements = array.Resize(length + growth)
		copy(elements[start+len(items):], elements[start+count:length])
	case growth < 0 && movesFront:
		copy(elements[-growth:], elements[:start])
		array.DropFirst(-growth)
		elements = elements[-growth:]
	case growth < 0:
		copy(elements[start+len(items):], elements[start+count:])
		elements = array.Resize(length + growth)
	}
	copy(elements[start:], items)
	return removed
}

func (r *Realm) fill(call Call) Value {
	if array := r.AdoptArray(call.This); array != nil && len(call.Arguments) == 1 {
		r.CheckDenseLength(int64(array.Len()))
		array.Densify()
	}
	array, elements := r.storage(call.This)
	start, hasStart := relativePosition(call.Argument(1), len(elements), 0)
	end, hasEnd := relativePosition(call.Argument(2), len(elements), len(elements))
	if array == nil || !hasStart || !hasEnd {
		return nil
	}
	value := call.Argument(0)
	for i := start; i < end; i++ {
		elements[i] = value
	}
	return call.This
}

func (r *Realm) reverse(call Call) Value {
	array, elements := r.storage(call.This)
	if array == nil {
		return nil
	}
	slices.Reverse(elements)
	return call.This
}

func (r *Realm) indexOf(call Call) Value {
	array, elements := r.storage(call.This)
	start, hasStart := relativePosition(call.Argument(1), len(elements), 0)
	if array == nil || !hasStart {
		return nil
	}
	sought := call.Argument(0)
	for i := start; i < len(elements); i++ {
		if elements[i] != nil && objects.StrictlyEqual(sought, elements[i]) {
			return r.Machine.Integer(int64(i))
		}
	}
	return gojaabi.Integer(-1)
}

func (r *Realm) includes(call Call) Value {
	array, elements := r.storage(call.This)
	start, hasStart := relativePosition(call.Argument(1), len(elements), 0)
	sought := call.Argument(0)
	if array == nil || !hasStart || goja.IsNaN(sought) {
		return nil
	}
	for _, element := range elements[start:] {
		if objects.StrictlyEqual(sought, gojaabi.OrUndefined(element)) {
			return gojaabi.True
		}
	}
	return gojaabi.False
}

func (r *Realm) join(call Call) Value {
	const maxNesting = 5000

	list := call.This.ToObject(r.VM)
	length := objects.LengthOf(list)
	separator := gojaabi.Character(',')
	if !gojaabi.IsUndefined(call.Argument(0)) {
		separator = r.ToString(call.Argument(0))
	}
	if slices.Contains(r.joining, list) {
		return gojaabi.EmptyString
	}
	if len(r.joining) == maxNesting {
		panic(r.StackOverflow())
	}
	r.joining = append(r.joining, list)
	defer func() { r.joining = slices.Delete(r.joining, len(r.joining)-1, len(r.joining)) }()

	gap, _ := gojaabi.LengthOf(separator)
	total := float64(gap) * float64(length-1)
	r.CheckStringLength(total)

	parts := make([]Value, 0, min(length, 1<<16))
	for i := range length {
		text := gojaabi.EmptyString
		if element := list.GetIdx(i); element != nil && !gojaabi.IsNullish(element) {
			text = r.ToString(element)
		} else if gap == 0 {
			r.Machine.Poll()
			continue
		}
		size, _ := gojaabi.LengthOf(text)
		total += float64(size)
		r.CheckStringLength(total)
		parts = append(parts, text)
	}
	return gojaabi.Join(parts, separator)
}
