package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// These are the methods that call a function for each element of any array-like object.

func (r *Realm) replaceArrayVisits() {
	arrays := r.ArrayPrototype
	arrays.Replace("forEach", func(call Call) Value {
		v := r.newVisit(call)
		for i := range v.length {
			if element := v.at(i); element != nil {
				v.call(element, i)
			}
		}
		return gojaabi.Undefined
	})
	arrays.Replace("some", func(call Call) Value { return gojaabi.Boolean(r.anyGives(call, true)) })
	arrays.Replace("every", func(call Call) Value { return gojaabi.Boolean(!r.anyGives(call, false)) })
	arrays.Replace("find", func(call Call) Value {
		element, _ := r.find(call)
		return element
	})
	arrays.Replace("findIndex", func(call Call) Value {
		_, index := r.find(call)
		return gojaabi.Integer(index)
	})
	arrays.Replace("reduce", r.reduce)
}

// A visit is one call of such a method. The function may change the array, and even make holes.
type visit struct {
	machine  *gojaabi.Machine
	list     *goja.Object
	array    *objects.Array // Nil if the list is something else.
	length   int64
	function *goja.Object
	this     Value
}

func (r *Realm) newVisit(call Call) visit {
	list := call.This.ToObject(r.VM)
	v := visit{machine: r.Machine, list: list, array: r.AdoptArray(list), length: objects.LengthOf(list), this: call.Argument(1)}
	if !objects.IsCallable(call.Argument(0)) {
		panic(r.NotAFunction(call.Argument(0)))
	}
	v.function = call.Argument(0).(*goja.Object)
	return v
}

// at gives nil for a hole.
func (v *visit) at(index int64) Value {
	if v.array != nil {
		if element := v.array.At(index); element != nil {
			return element
		}
	}
	v.machine.Poll()
	if !objects.IndexKey(index).In(v.list) {
		return nil
	}
	return gojaabi.OrUndefined(v.list.GetIdx(index))
}

func (v *visit) call(element Value, index int64) Value {
	return objects.Invoke(v.function, v.this, element, v.machine.Integer(index), v.list)
}

func (r *Realm) anyGives(call Call, truth bool) bool {
	v := r.newVisit(call)
	for i := range v.length {
		if element := v.at(i); element != nil && gojaabi.Truthy(v.call(element, i)) == truth {
			return true
		}
	}
	return false
}

func (r *Realm) find(call Call) (element Value, index int64) {
	v := r.newVisit(call)
	for i := range v.length {
		element = gojaabi.OrUndefined(v.list.GetIdx(i))
		if gojaabi.Truthy(v.call(element, i)) {
			return element, i
		}
	}
	return gojaabi.Undefined, -1
}

func (r *Realm) reduce(call Call) Value {
	v := r.newVisit(call)
	var total Value
	if len(call.Arguments) > 1 {
		total = call.Argument(1)
	}
	for i := range v.length {
		switch element := v.at(i); {
		case element == nil:
		case total == nil:
			total = element
		default:
			total = objects.Invoke(v.function, gojaabi.Undefined, total, element, v.machine.Integer(i), v.list)
		}
	}
	if total == nil {
		panic(r.NewError(objects.TypeError, "Reduce of empty array with no initial value"))
	}
	return total
}
