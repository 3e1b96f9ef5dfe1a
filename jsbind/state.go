package jsbind

import "github.com/dop251/goja"

// stateKey is the one property under which an object keeps its Go state.
var stateKey = goja.NewSymbol("gonode.state")

type jsString = goja.String

var emptyString = goja.StringFromUTF16(nil)

// slot lists an object's Go states, one for each class that has initialised it.
// It embeds a string so that it is a harmless value to a proxy trap that sees it.
type slot struct {
	jsString
	owner  *Object
	states []any
	inline [3]any
}

// IsHiddenKey reports whether a symbol is the one that holds Go state, which
// inspection and comparison must skip.
func IsHiddenKey(key *goja.Symbol) bool { return key == stateKey }

// Attach gives an ordinary object Go states, each a pointer of a different type.
// The object stays free to change its prototype and gain properties.
func Attach(object *Object, states ...any) {
	s, _ := object.GetSymbol(stateKey).(*slot)
	if s == nil || s.owner != object {
		s = &slot{jsString: emptyString, owner: object}
		s.states = s.inline[:0]
		DefineSymbol(object, stateKey, s)
	}
	s.states = append(s.states, states...)
}

// StateOf returns the T most recently attached to v, or nil. Like any property,
// state is found through a prototype or a proxy.
func StateOf[T any](v Value) *T {
	state, _ := find[*T](v)
	return state
}

// OwnStateOf is StateOf for state attached to the object itself.
func OwnStateOf[T any](object *Object) *T {
	if state, owner := find[*T](object); owner == object {
		return state
	}
	return nil
}

// StateAs returns the state most recently attached to v that implements the
// interface I.
func StateAs[I any](v Value) (I, bool) {
	state, owner := find[I](v)
	return state, owner != nil
}

func find[S any](v Value) (state S, owner *Object) {
	if object, ok := v.(*Object); ok && object != nil {
		if s, ok := object.GetSymbol(stateKey).(*slot); ok {
			for i := len(s.states) - 1; i >= 0; i-- {
				if state, ok := s.states[i].(S); ok {
					return state, s.owner
				}
			}
		}
	}
	return state, nil
}
