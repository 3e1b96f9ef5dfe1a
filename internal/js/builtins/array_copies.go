package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// For each method that returns a new array, goja constructs the array's species and
// defines the elements one by one. These take over when the species is Array itself.

func (r *Realm) replaceArrayCopies() {
	r.ArrayPrototype.Shortcut("slice", r.slice)
	r.ArrayPrototype.Shortcut("concat", r.concat)
	r.ArrayPrototype.Shortcut("map", r.mapElements)
	r.ArrayPrototype.Shortcut("filter", r.filter)
	r.ArrayPrototype.Shortcut("flat", r.flat)
	r.ArrayPrototype.Shortcut("flatMap", r.flatMap)
	r.arrayClass.Shortcut("from", r.from)
	r.arrayClass.Replace("isArray", func(call Call) Value {
		object, ok := call.Argument(0).(*goja.Object)
		return gojaabi.Boolean(ok && objects.IsArray(object))
	})

	class := r.arrayClass.Value()
	objects.BehaviourOf(class).Construct = r.constructArray
	objects.ConstructOnCall(class)
}

// arraySpecies is what decides the class of an array's copies, and whether concat spreads it.
type arraySpecies struct {
	constructor, spreadable objects.ReadCache
	entry                   Value // That of Array[Symbol.species], at first.
}

var speciesKey = objects.SymbolKey(goja.SymSpecies)

func (s *arraySpecies) init(r *Realm) {
	s.constructor = r.NewReadCache(objects.NameKey("constructor"))
	s.spreadable = r.NewReadCache(objects.SymbolKey(goja.SymIsConcatSpreadable))
	s.entry = r.arrayClass.Own(speciesKey)
}

// copyableStorage is storage for an array whose copies are plain arrays.
func (r *Realm) copyableStorage(this Value) (*objects.Array, []Value) {
	array, elements := r.storage(this)
	if array == nil || !gojaabi.Identical(r.species.constructor.Data(&array.Object), r.arrayClass.Value()) ||
		!gojaabi.Identical(r.arrayClass.Own(speciesKey), r.species.entry) {
		return nil, nil
	}
	return array, elements
}

func (r *Realm) constructArray(args []Value, newTarget *goja.Object) *goja.Object {
	prototype := r.ArrayPrototype.Value()
	if newTarget != nil {
		prototype = objects.PrototypeFor(newTarget, prototype)
	}

	var array *objects.Array
	if len(args) == 1 && gojaabi.IsNumber(args[0]) {
		array = r.NewBlankArray(0, 0)
		array.SetLen(r.ToLength(args[0]))
	} else {
		array = objects.ArrayOf(r.ArrayFrom(args...))
	}
	array.SetProto(prototype, true)
	return array.Value()
}

func (r *Realm) slice(call Call) Value {
	array, elements := r.copyableStorage(call.This)
	if array == nil {
		elements = objects.ArgumentValues(call.This)
		if elements == nil {
			return nil
		}
	}
	start, hasStart := relativePosition(call.Argument(0), len(elements), 0)
	end, hasEnd := relativePosition(call.Argument(1), len(elements), len(elements))
	if !hasStart || !hasEnd {
		return nil
	}
	return r.ArrayFrom(elements[start:max(start, end)]...)
}

func (r *Realm) concat(call Call) Value {
	array, first := r.copyableStorage(call.This)
	if array == nil || !gojaabi.IsUndefined(r.species.spreadable.Data(&array.Object)) {
		return nil
	}

	parts, length := append(make([][]Value, 0, 4), first), len(first)
	for i := range call.Arguments {
		part, ok := r.partToConcat(call.Arguments[i : i+1])
		if !ok {
			return nil
		}
		parts, length = append(parts, part), length+len(part)
	}

	result := r.NewBlankArray(length, 0)
	free, _ := result.Storage()
	for _, part := range parts {
		free = free[copy(free, part):]
	}
	return result.Value()
}

// partToConcat takes one argument, and returns the elements that it stands for.
func (r *Realm) partToConcat(argument []Value) ([]Value, bool) {
	object, isObject := argument[0].(*goja.Object)
	if !isObject {
		return argument, argument[0] != nil
	}
	o := r.Adopt(object)
	if o == nil || !gojaabi.IsUndefined(r.species.spreadable.Data(o)) {
		return nil, false
	}
	if array := objects.ArrayOf(object); array != nil {
		return array.Storage()
	}
	return argument, true
}

func (r *Realm) mapElements(call Call) Value {
	array, elements := r.copyableStorage(call.This)
	if array == nil {
		return nil
	}
	result := r.NewBlankArray(len(elements), 0)
	r.Building(result)
	defer r.Built()
	mapped, _ := result.Storage()
	v := r.newVisit(call)
	for i := range v.length {
		if element := v.at(i); element != nil {
			mapped[i] = v.call(element, i)
		}
	}
	return result.Value()
}

func (r *Realm) filter(call Call) Value {
	const usualRoom = 8

	array, elements := r.copyableStorage(call.This)
	if array == nil {
		return nil
	}
	result := r.NewBlankArray(0, min(len(elements), usualRoom))
	v := r.newVisit(call)
	for i := range v.length {
		if element := v.at(i); element != nil && gojaabi.Truthy(v.call(element, i)) {
			result.Append(element)
		}
	}
	return result.Value()
}

// flat leaves to goja a depth at which cycles need looking for.
func (r *Realm) flat(call Call) Value {
	const deepest = 5000

	array, _ := r.copyableStorage(call.This)
	depth, hasDepth := position(call.Argument(0), deepest+1, 1)
	if array == nil || !hasDepth || depth > deepest {
		return nil
	}
	result := r.NewBlankArray(0, array.Len())
	r.Building(result)
	defer r.Built()
	r.appendFlattened(result, call.This, depth+1)
	return result.Value()
}

func (r *Realm) flatMap(call Call) Value {
	array, _ := r.copyableStorage(call.This)
	if array == nil {
		return nil
	}
	v, result := r.newVisit(call), r.NewBlankArray(0, array.Len())
	r.Building(result)
	defer r.Built()
	for i := range v.length {
		if element := v.at(i); element != nil {
			r.appendFlattened(result, v.call(element, i), 1)
		}
	}
	return result.Value()
}

func (r *Realm) appendFlattened(result *objects.Array, item Value, depth int) {
	list, isObject := item.(*goja.Object)
	if depth == 0 || !isObject || !objects.IsArray(list) {
		result.Append(item)
		return
	}
	r.Machine.Poll()
	v := visit{machine: r.Machine, list: list, array: r.AdoptArray(list), length: objects.LengthOf(list)}
	for i := range v.length {
		if element := v.at(i); element != nil {
			r.appendFlattened(result, element, depth-1)
		}
	}
}

func (r *Realm) from(call Call) Value {
	source, mapper := call.Argument(0), call.Argument(1)
	maps := !gojaabi.IsUndefined(mapper)
	if !gojaabi.Identical(call.This, r.arrayClass.Value()) || gojaabi.IsNullish(source) || maps && !objects.IsCallable(mapper) {
		return nil
	}

	result := r.NewBlankArray(0, 0)
	r.Building(result)
	defer r.Built()
	add := func(value Value) {
		if maps {
			value = objects.Invoke(mapper.(*goja.Object), call.Argument(2), value, r.Machine.Integer(int64(result.Len())))
		}
		result.Append(value)
		r.Machine.Poll()
	}

	if array := r.PlainlyIterable(source); array != nil && !maps {
		r.AppendSpread(result, source)
	} else if method := r.GetProperty(source, objects.SymbolKey(goja.SymIterator)); gojaabi.IsNullish(method) {
		list := source.ToObject(r.VM)
		for i := range r.CheckDenseLength(objects.LengthOf(list)) {
			add(gojaabi.OrUndefined(list.GetIdx(i)))
		}
	} else if objects.IsCallable(method) {
		iterator := r.IteratorFrom(source, method.(*goja.Object), goja.SymIterator)
		r.Exhaust(iterator, &iterator.Open, add)
	} else {
		panic(r.NotAFunction(method))
	}
	return result.Value()
}
