package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// For each method that returns a new array, goja constructs the array's species and
// defines the elements one by one. These take over when the species is Array itself.

func (r *Realm) repairArrayCopies() {
	arrays := r.builtins.arrayPrototype
	r.shortcut(arrays, "slice", r.sliceArray)
	r.shortcut(arrays, "concat", r.concatArrays)
	r.shortcut(arrays, "map", func(call goja.FunctionCall) goja.Value { return r.collect(call, false) })
	r.shortcut(arrays, "filter", func(call goja.FunctionCall) goja.Value { return r.collect(call, true) })
	r.shortcut(r.builtins.array, "from", func(call goja.FunctionCall) goja.Value {
		elements, dense := arrayOf(call.Argument(0)).denseElements()
		if !dense || len(call.Arguments) > 1 || call.This != r.builtins.array || !r.iteratesPlainly(call.Argument(0)) {
			return nil
		}
		return r.newArray(slices.Clone(elements))
	})
}

// plainElements returns the elements of a dense array whose copies are plain arrays.
func (r *Realm) plainElements(value goja.Value) ([]goja.Value, bool) {
	array, b := arrayOf(value), &r.builtins
	elements, dense := array.denseElements()
	return elements, dense && array.inheritsOnlyFrom(b.arrayPrototype) &&
		dataOf(ordinaryPart(b.arrayPrototype).table().entries["constructor"]) == b.array &&
		getterIn(ordinaryPart(b.array).symbolEntry(goja.SymSpecies)) == b.arraySpecies
}

// relativeIndex reads an optional position that may count from the end.
func relativeIndex(value goja.Value, length, absent int) (int, bool) {
	index, ok := integerOf(value)
	if !ok {
		return absent, goja.IsUndefined(value)
	}
	if index < 0 {
		index += int64(length)
	}
	return int(min(max(index, 0), int64(length))), true
}

func (r *Realm) sliceArray(call goja.FunctionCall) goja.Value {
	elements, plain := r.plainElements(call.This)
	start, hasStart := relativeIndex(call.Argument(0), len(elements), 0)
	end, hasEnd := relativeIndex(call.Argument(1), len(elements), len(elements))
	if !plain || !hasStart || !hasEnd {
		return nil
	}
	return r.newArray(slices.Clone(elements[start:max(start, end)]))
}

func (r *Realm) concatArrays(call goja.FunctionCall) goja.Value {
	first, plain := r.plainElements(call.This)
	if !plain || r.mayInherit(goja.SymIsConcatSpreadable) {
		return nil
	}

	parts := append(make([][]goja.Value, 0, 4), first)
	for i, argument := range call.Arguments {
		part := call.Arguments[i : i+1]
		if isObject(argument) || argument == nil {
			if part, plain = r.plainElements(argument); !plain {
				return nil
			}
		}
		parts = append(parts, part)
	}
	return r.newArray(slices.Concat(parts...))
}

// mayInherit reports whether a plain array could have a property with that key.
func (r *Realm) mayInherit(key *goja.Symbol) bool {
	arrays, objects := r.builtins.arrayPrototype, r.builtins.objectPrototype
	return arrays.Prototype() != objects ||
		ordinaryPart(arrays).symbolEntry(key) != nil || ordinaryPart(objects).symbolEntry(key) != nil
}

// collect is map or filter. The callback may change the array, and even make holes.
func (r *Realm) collect(call goja.FunctionCall, filters bool) goja.Value {
	elements, plain := r.plainElements(call.This)
	function, _ := call.Argument(0).(*goja.Object)
	if !plain || function == nil || !isScriptFunction(function) {
		return nil
	}

	array, callback, this := call.This.(*goja.Object), EntryOf(function), call.Argument(1)
	var results []goja.Value
	if !filters {
		results = make([]goja.Value, len(elements))
	}
	args := make([]goja.Value, 3)
	for i := range int64(len(elements)) {
		element := elementOf(array, i)
		if element == nil {
			continue
		}
		args[0], args[1], args[2] = element, integerValue(i), array
		if result := callback.Call(goja.FunctionCall{This: this, Arguments: args}); !filters {
			results[i] = result
		} else if isTruthy(result) {
			results = append(results, element)
		}
	}
	return r.newArrayWithHoles(results)
}
