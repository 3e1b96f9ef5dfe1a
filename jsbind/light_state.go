package jsbind

import "github.com/dop251/goja"

// lightKey holds the state of an object that [Attach] has yet to see.
var lightKey = goja.NewSymbol("light state")

// AttachLight gives an object a state that only [LightStateOf] finds. With
// [Realm.CompleteOnDemand] it spares most instances of a class the cost of a
// superclass that they never use, as a Hash seldom acts as a stream.
func AttachLight[T any](object *Object, state *T) {
	s := &slot{jsString: emptyString, owner: object}
	s.states = append(s.inline[:0], state)
	DefineSymbol(object, lightKey, s)
}

// LightStateOf returns the state given to [AttachLight], or nil.
func LightStateOf[T any](v Value) *T {
	if object, ok := v.(*Object); ok && object != nil {
		if s, ok := object.GetSymbol(lightKey).(*slot); ok {
			state, _ := s.states[0].(*T)
			return state
		}
	}
	return nil
}

// CompleteOnDemand calls complete for an instance of prototype that has only light
// state, when its full state is first sought. Complete is expected to call [Attach].
func (r *Realm) CompleteOnDemand(prototype *Object, complete func(instance *Object)) {
	getter := r.VM.ToValue(func(c Call) Value {
		light, ok := c.This.ToObject(r.VM).GetSymbol(lightKey).(*slot)
		if !ok {
			return Undefined
		}
		// An own slot hides this getter, from Attach too.
		DefineSymbol(light.owner, stateKey, &slot{jsString: emptyString, owner: light.owner})
		complete(light.owner)
		return light.owner.GetSymbol(stateKey)
	})
	must(prototype.DefineAccessorPropertySymbol(stateKey, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
