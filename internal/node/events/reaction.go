package events

import "github.com/gonode/gonode/jsbind"

// A Reaction is one Go listener that many emitters share, such as all the sockets of
// a server. It costs each of them no allocation.
type Reaction struct {
	event    key
	listener *Listener
}

// NewReaction makes a reaction to the named event. React must copy args to keep them.
func NewReaction(r *jsbind.Realm, name string, react func(emitter *jsbind.Object, args []jsbind.Value)) Reaction {
	return Reaction{key{name: name}, &Listener{fn: r.NewFunc(func(c jsbind.Call) jsbind.Value {
		react(c.This.ToObject(r.VM), c.Arguments)
		return jsbind.Undefined
	})}}
}

// Add makes any emitter, native or not, run the reaction.
func (x Reaction) Add(r *jsbind.Realm, target *jsbind.Object) {
	addTo(r, target, x.event, x.listener, "on")
}

// Remove undoes Add.
func (x Reaction) Remove(r *jsbind.Realm, target *jsbind.Object) {
	removeFrom(r, target, x.event, x.listener)
}
