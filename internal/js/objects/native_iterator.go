package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A nativeIterator is one of goja's, used so that it makes none of goja's objects: neither
// results nor the pairs of `entries`.
type nativeIterator struct {
	advance func(Value) (value Value, more bool)

	// One of these may be set.
	array      *gojaabi.ArrayIterator
	collection *gojaabi.CollectionIterator
}

// nativeIteratorOf leaves advance nil unless next is the iterator's own method.
func nativeIteratorOf(iterator *goja.Object, next Value) nativeIterator {
	n := nativeIterator{advance: gojaabi.StepperOf(iterator, next)}
	if n.advance == nil {
		return n
	}
	n.array = gojaabi.As[gojaabi.ArrayIterator](iterator)
	if n.array == nil {
		n.collection = gojaabi.As[gojaabi.CollectionIterator](iterator)
	}
	return n
}

func (n *nativeIterator) step(r *Realm) (value Value, done bool) {
	if n.array != nil {
		if value := r.stepThroughArray(n.array); value != nil {
			return value, false
		}
	}
	if n.collection != nil && n.collection.Kind == gojaabi.Pairs {
		return n.nextPair(r)
	}
	value, more := n.advance(gojaabi.Undefined)
	return gojaabi.OrUndefined(value), !more
}

func (n *nativeIterator) nextPair(r *Realm) (pair Value, done bool) {
	n.collection.Kind = gojaabi.Values
	value, more := n.advance(gojaabi.Undefined)
	n.collection.Kind = gojaabi.Pairs
	if !more {
		return gojaabi.Undefined, true
	}
	return r.ArrayFrom(n.collection.Key(), value), false
}

// stepThroughArray gives nil at the end, and for a list that is neither an array nor a typed array.
func (r *Realm) stepThroughArray(iterator *gojaabi.ArrayIterator) Value {
	list, index := iterator.Obj, iterator.NextIdx
	if list == nil {
		return nil
	}
	length, _ := gojaabi.TypedLength(list)
	if array := ArrayOf(list); array != nil {
		length = array.Len()
	}
	if index >= int64(length) {
		return nil
	}

	iterator.NextIdx++
	switch iterator.Kind {
	case gojaabi.Keys:
		return r.Machine.Integer(index)
	case gojaabi.Values:
		return gojaabi.OrUndefined(list.GetIdx(index))
	default:
		return r.ArrayFrom(r.Machine.Integer(index), gojaabi.OrUndefined(list.GetIdx(index)))
	}
}

// QuickenIterators is for the prototype of some of goja's iterators, whose next method transpiled loops call themselves.
func (r *Realm) QuickenIterators(prototype *Object) {
	next := prototype.OwnData(nextKey)
	prototype.Shortcut("next", func(call Call) Value {
		if iterator, ok := call.This.(*goja.Object); ok {
			if native := nativeIteratorOf(iterator, next); native.advance != nil {
				return r.IteratorResult(native.step(r))
			}
		}
		return nil
	})
}
