package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
)

// An object has one Go state for each class that has initialised it. They are in a
// pocket, which an ordinary object carries itself and any other has under stateKey.

var stateKey = goja.NewSymbol("gonode.state")

type jsString = goja.String

var emptyString = goja.StringFromUTF16(nil)

// pocketValue embeds a string, so that it is a harmless value to a proxy trap that sees it.
type pocketValue struct {
	jsString
	pocket *objects.Pocket
}

// IsHiddenKey reports whether a symbol is one that leads to Go state, which
// inspection and comparison must skip.
func IsHiddenKey(key *goja.Symbol) bool { return key == stateKey || key == completeKey }

// Attach gives an object Go states, each a pointer of a different type. The object
// stays free to change its prototype and gain properties.
func Attach(object *Object, states ...any) {
	pocket := ensurePocket(object)
	pocket.States = append(pocket.States, states...)
}

func ensurePocket(object *Object) *objects.Pocket {
	object = unproxied(object)
	pocket := ownPocket(object)
	if pocket == nil {
		var carried bool
		pocket, carried = objects.NewPocket(object)
		if !carried {
			DefineSymbol(object, stateKey, &pocketValue{emptyString, pocket})
		}
	}
	return pocket
}

// StateOf returns the T most recently attached to v, or nil. Like any property,
// state is found through a prototype or a proxy.
func StateOf[T any](v Value) *T {
	state, _ := find[*T](nearestPocket(v))
	return state
}

// OwnStateOf is StateOf for state attached to the object itself.
func OwnStateOf[T any](object *Object) *T {
	state, _ := find[*T](ownPocket(object))
	return state
}

// StateAs returns the state most recently attached to v that implements the
// interface I.
func StateAs[I any](v Value) (I, bool) { return find[I](nearestPocket(v)) }

func find[S any](pocket *objects.Pocket) (state S, found bool) {
	if pocket != nil && pocket.Partial {
		complete(pocket)
	}
	return findAttached[S](pocket)
}

func findAttached[S any](pocket *objects.Pocket) (state S, found bool) {
	if pocket != nil {
		for i := len(pocket.States) - 1; i >= 0 && !found; i-- {
			state, found = pocket.States[i].(S)
		}
	}
	return state, found
}

func ownPocket(object *Object) *objects.Pocket {
	if object == nil {
		return nil
	}
	pocket, ordinary := objects.PocketOf(object)
	if !ordinary {
		pocket = pocketProperty(object)
		if pocket != nil && pocket.Owner != object {
			return nil
		}
	}
	return pocket
}

func nearestPocket(v Value) *objects.Pocket {
	pocket, other := carriedPocket(v)
	if other == nil {
		return pocket
	}
	pocket = pocketProperty(other)
	if pocket != nil || objects.IsProxy(other) {
		return pocket
	}
	return nearestPocket(other.Prototype())
}

// carriedPocket searches a prototype chain, as far as an object that is not ordinary.
func carriedPocket(v Value) (pocket *objects.Pocket, other *Object) {
	for object, _ := v.(*Object); object != nil; object = object.Prototype() {
		pocket, ordinary := objects.PocketOf(object)
		if !ordinary {
			return nil, object
		}
		if pocket != nil {
			return pocket, nil
		}
	}
	return nil, nil
}

func pocketProperty(object *Object) *objects.Pocket {
	if target := unproxied(object); target != object {
		if pocket := nearestPocket(target); pocket != nil {
			return pocket
		}
	}
	if value, ok := object.GetSymbol(stateKey).(*pocketValue); ok {
		return value.pocket
	}
	return nil
}

// exposePockets lets a proxy that forwards reads to an instance, which is not its
// target, stand for that instance.
func (r *Realm) exposePockets(prototype *Object) {
	if r.pocketGetter == nil {
		r.pocketGetter = r.NewFunction("", 0, func(c Call) Value {
			if pocket, _ := carriedPocket(c.This); pocket != nil {
				return &pocketValue{emptyString, pocket}
			}
			return Undefined
		})
	}
	must(prototype.DefineAccessorPropertySymbol(stateKey, r.pocketGetter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
