package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
)

// An object has one Go state for each class that has initialised it. They are in its
// hidden state, which an ordinary object carries itself and any other has under stateKey.

var stateKey = goja.NewSymbol("gonode.state")

type jsString = goja.String

var emptyString = goja.StringFromUTF16(nil)

// hiddenStateValue embeds a string, so that it is a harmless value to a proxy trap that sees it.
type hiddenStateValue struct {
	jsString
	hidden *objects.HiddenState
}

// IsHiddenKey reports whether a symbol is one that leads to Go state, which
// inspection and comparison must skip.
func IsHiddenKey(key *goja.Symbol) bool { return key == stateKey || key == completeKey }

// Attach gives an object Go states, each a pointer of a different type. The object
// stays free to change its prototype and gain properties.
func Attach(object *Object, states ...any) {
	hidden := ensureHiddenState(object)
	for _, state := range states { //nolint:staticcheck // They are too few for a copy to repay its call.
		hidden.States = append(hidden.States, state)
	}
}

func ensureHiddenState(object *Object) *objects.HiddenState {
	if hidden := objects.CarriedBy(object); hidden != nil {
		return hidden
	}
	object = unproxied(object)
	hidden := ownHiddenState(object)
	if hidden == nil {
		var carried bool
		hidden, carried = objects.NewHiddenState(object)
		if !carried {
			DefineSymbol(object, stateKey, &hiddenStateValue{emptyString, hidden})
		}
	}
	return hidden
}

// StateOf returns the T most recently attached to v, or nil. Like any property,
// state is found through a prototype or a proxy.
func StateOf[T any](v Value) *T {
	if state, found := findAttached[*T](objects.CarriedBy(v)); found {
		return state
	}
	state, _ := find[*T](nearestHiddenState(v))
	return state
}

// OwnStateOf is StateOf for state attached to the object itself.
func OwnStateOf[T any](object *Object) *T {
	state, _ := find[*T](ownHiddenState(object))
	return state
}

// StateAs returns the state most recently attached to v that implements the
// interface I.
func StateAs[I any](v Value) (I, bool) { return find[I](nearestHiddenState(v)) }

func find[S any](hidden *objects.HiddenState) (state S, found bool) {
	if hidden != nil && hidden.Partial {
		complete(hidden)
	}
	return findAttached[S](hidden)
}

func findAttached[S any](hidden *objects.HiddenState) (state S, found bool) {
	if hidden != nil {
		for i := len(hidden.States) - 1; i >= 0 && !found; i-- {
			state, found = hidden.States[i].(S)
		}
	}
	return state, found
}

func ownHiddenState(object *Object) *objects.HiddenState {
	if object == nil {
		return nil
	}
	hidden, ordinary := objects.HiddenStateOf(object)
	if !ordinary {
		hidden = hiddenStateProperty(object)
		if hidden != nil && hidden.Owner != object {
			return nil
		}
	}
	return hidden
}

func nearestHiddenState(v Value) *objects.HiddenState {
	hidden, other := carriedHiddenState(v)
	if other == nil {
		return hidden
	}
	hidden = hiddenStateProperty(other)
	if hidden != nil || objects.IsProxy(other) {
		return hidden
	}
	return nearestHiddenState(other.Prototype())
}

// carriedHiddenState searches a prototype chain, as far as an object that is not ordinary.
func carriedHiddenState(v Value) (hidden *objects.HiddenState, other *Object) {
	for object, _ := v.(*Object); object != nil; object = object.Prototype() {
		hidden, ordinary := objects.HiddenStateOf(object)
		if !ordinary {
			return nil, object
		}
		if hidden != nil {
			return hidden, nil
		}
	}
	return nil, nil
}

func hiddenStateProperty(object *Object) *objects.HiddenState {
	if target := unproxied(object); target != object {
		if hidden := nearestHiddenState(target); hidden != nil {
			return hidden
		}
	}
	if value, ok := object.GetSymbol(stateKey).(*hiddenStateValue); ok {
		return value.hidden
	}
	return nil
}

// exposeHiddenState lets a proxy that forwards reads to an instance, which is not its
// target, stand for that instance.
func (r *Realm) exposeHiddenState(prototype *Object) {
	if r.hiddenStateGetter == nil {
		r.hiddenStateGetter = r.NewFunction("", 0, func(c Call) Value {
			if hidden, _ := carriedHiddenState(c.This); hidden != nil {
				return &hiddenStateValue{emptyString, hidden}
			}
			return Undefined
		})
	}
	must(prototype.DefineAccessorPropertySymbol(stateKey, r.hiddenStateGetter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
