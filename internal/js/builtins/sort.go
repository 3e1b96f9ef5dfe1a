package builtins

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// goja sorts an array in place, where a comparator can shrink it, and takes -0 to mean
// "before". These sort a copy.

func (r *Realm) replaceSorts() {
	r.ArrayPrototype.Replace("sort", r.sort)
	r.ArrayPrototype.Replace("toSorted", r.toSorted)

	r.AmendTypedArrays(func(typed *objects.Object) {
		typed.Wrap("sort", r.withoutNegativeZero)
		typed.Wrap("toSorted", r.withoutNegativeZero)
	})
}

func (r *Realm) withoutNegativeZero(call Call, original gojaabi.Native) Value {
	comparator := call.Argument(0)
	if !objects.IsCallable(comparator) {
		return original(call)
	}
	return original(Call{This: call.This, Arguments: []Value{r.NewFunction("", 2, func(pair Call) Value {
		order := objects.Invoke(comparator.(*goja.Object), gojaabi.Undefined, pair.Arguments...).ToNumber()
		if order.ToFloat() == 0 {
			return gojaabi.Integer(0)
		}
		return order
	})}})
}

func (r *Realm) comparatorOf(call Call) *goja.Object {
	comparator := call.Argument(0)
	if gojaabi.IsUndefined(comparator) {
		return nil
	}
	if !objects.IsCallable(comparator) {
		panic(r.NewError(objects.TypeError, "The comparison function must be either a function or undefined: %s", objects.Describe(comparator)))
	}
	return comparator.(*goja.Object)
}

func (r *Realm) sort(call Call) Value {
	comparator, list := r.comparatorOf(call), call.This.ToObject(r.VM)
	v := visit{machine: r.Machine, list: list, array: r.AdoptArray(list), length: objects.LengthOf(list)}
	items := make([]Value, 0, min(v.length, 1<<20))
	for i := range v.length {
		if element := v.at(i); element != nil {
			items = append(items, element)
		}
	}

	r.sortValues(items, comparator)
	for i, item := range items {
		objects.IndexKey(int64(i)).Set(list, item, true)
	}
	for i := int64(len(items)); i < v.length; i++ {
		objects.IndexKey(i).Delete(list, true)
	}
	return list
}

func (r *Realm) toSorted(call Call) Value {
	comparator, list := r.comparatorOf(call), call.This.ToObject(r.VM)
	var items []Value
	for i := range r.CheckDenseLength(objects.LengthOf(list)) {
		items = append(items, gojaabi.OrUndefined(list.GetIdx(i)))
	}
	r.sortValues(items, comparator)
	return r.NewArray(items)
}

// sortValues puts undefined last. comparator may be nil.
func (r *Realm) sortValues(items []Value, comparator *goja.Object) {
	defined := slices.DeleteFunc(items, gojaabi.IsUndefined)
	for i := len(defined); i < len(items); i++ {
		items[i] = gojaabi.Undefined
	}

	if comparator != nil {
		mergeSort(defined, func(a, b Value) bool {
			order := objects.Invoke(comparator, gojaabi.Undefined, a, b)
			if integer, ok := gojaabi.AsInteger(order); ok {
				return integer < 0
			}
			return order.ToNumber().ToFloat() < 0
		})
	} else if len(defined) > 1 {
		r.sortAsStrings(defined)
	}
}

func (r *Realm) sortAsStrings(items []Value) {
	type named struct{ text, value Value }
	list := make([]named, len(items))
	for i, item := range items {
		list[i] = named{gojaabi.Flatten(r.ToString(item)), item}
	}
	mergeSort(list, func(a, b named) bool {
		first, isASCII := gojaabi.AsASCII(a.text)
		if second, isASCIIToo := gojaabi.AsASCII(b.text); isASCII && isASCIIToo {
			return strings.Compare(first, second) < 0
		}
		return a.text.(goja.String).CompareTo(b.text.(goja.String)) < 0
	})
	for i := range list {
		items[i] = list[i].value
	}
}

// mergeSort is stable, and compares less often than slices.SortStableFunc. It asks only whether
// a later item belongs before an earlier one, which is what scripts whose comparators are
// not consistent have come to rely on.
func mergeSort[T any](items []T, before func(later, earlier T) bool) {
	const short = 64
	if len(items) < short {
		insertionSort(items, before)
		return
	}
	mergeHalves(items, make([]T, len(items)/2), before)
}

func mergeHalves[T any](items, spare []T, before func(later, earlier T) bool) {
	const short = 32
	if len(items) <= short {
		insertionSort(items, before)
		return
	}
	middle := len(items) / 2
	mergeHalves(items[:middle], spare, before)
	mergeHalves(items[middle:], spare, before)
	if !before(items[middle], items[middle-1]) {
		return
	}

	left, right := spare[:copy(spare, items[:middle])], items[middle:]
	for out := 0; len(left) > 0; out++ {
		if len(right) > 0 && before(right[0], left[0]) {
			items[out], right = right[0], right[1:]
		} else {
			items[out], left = left[0], left[1:]
		}
	}
}

// insertionSort keeps the run that the items start with, and places each of the others by bisection.
func insertionSort[T any](items []T, before func(later, earlier T) bool) {
	if len(items) < 2 {
		return
	}
	descends, sorted := before(items[1], items[0]), 2
	for sorted < len(items) && before(items[sorted], items[sorted-1]) == descends {
		sorted++
	}
	if descends {
		slices.Reverse(items[:sorted])
	}

	for ; sorted < len(items); sorted++ {
		item, low, high := items[sorted], 0, sorted
		for low < high {
			if middle := (low + high) / 2; before(item, items[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(items[low+1:], items[low:sorted])
		items[low] = item
	}
}
