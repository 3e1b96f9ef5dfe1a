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
	hidden := ensureHiddenState(object)
	hidden.Partial = len(hidden.States) == 0
	hidden.States = append(hidden.States, state)
}

// PartialStateOf returns the state given to [AttachPartial], or nil.
func PartialStateOf[T any](v Value) *T {
	state, _ := findAttached[*T](nearestHiddenState(v))
	return state
}

// CompleteOnDemand calls complete for an instance of prototype that has only partial
// state, when its full state is first sought. Complete is expected to call [Attach].
func (r *Realm) CompleteOnDemand(prototype *Object, complete func(instance *Object)) {
	DefineSymbol(prototype, completeKey, r.NewFunction("", 0, func(c Call) Value {
		if instance, ok := c.This.(*Object); ok {
			if hidden := ownHiddenState(instance); hidden != nil && hidden.Partial {
				hidden.Partial = false
				complete(instance)
			}
		}
		return Undefined
	}))
}

func complete(hidden *objects.HiddenState) {
	if fn, ok := AsFunc(hidden.Owner.GetSymbol(completeKey)); ok {
		fn.Call(hidden.Owner)
	}
}
