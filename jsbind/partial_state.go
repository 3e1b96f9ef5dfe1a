package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
)

// completeKey holds the function that gives an instance the rest of its states.
var completeKey = goja.NewSymbol("gonode.complete")

// AttachPartial gives an object a state that [PartialStateOf] finds. With
// [Realm.CompleteOnDemand] it spares most instances of a class the cost of a
// superclass that they never use, as a Hash seldom acts as a stream.
func AttachPartial[T any](object *Object, state *T) {
	pocket := ensurePocket(object)
	pocket.Partial = len(pocket.States) == 0
	pocket.States = append(pocket.States, state)
}

// PartialStateOf returns the state given to [AttachPartial], or nil.
func PartialStateOf[T any](v Value) *T {
	state, _ := findAttached[*T](nearestPocket(v))
	return state
}

// CompleteOnDemand calls complete for an instance of prototype that has only partial
// state, when its full state is first sought. Complete is expected to call [Attach].
func (r *Realm) CompleteOnDemand(prototype *Object, complete func(instance *Object)) {
	DefineSymbol(prototype, completeKey, r.NewFunction("", 0, func(c Call) Value {
		if instance, ok := c.This.(*Object); ok {
			if pocket := ownPocket(instance); pocket != nil && pocket.Partial {
				pocket.Partial = false
				complete(instance)
			}
		}
		return Undefined
	}))
}

func complete(pocket *objects.Pocket) {
	if fn, ok := AsFunc(pocket.Owner.GetSymbol(completeKey)); ok {
		fn.Call(pocket.Owner)
	}
}
