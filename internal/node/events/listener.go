package events

import (
	"slices"

	"github.com/gonode/gonode/jsbind"
)

// A Handler is a listener written in Go. It must copy args to keep them.
type Handler func(args []jsbind.Value)

// Arg returns one of a Handler's arguments, or undefined.
func Arg(args []jsbind.Value, i int) jsbind.Value {
	if i < len(args) {
		return args[i]
	}
	return jsbind.Undefined
}

// A Listener is one registration of a script's function or a Go Handler. Either
// gets the function objects that scripts can see only when one asks for them.
type Listener struct {
	fn      jsbind.Func
	handler Handler
	holds   any            // what handler keeps, for the walk over the heap
	wrapper *jsbind.Object // what rawListeners shows for a once listener
	// wrapped is the listener property of fn, as it was when first wanted.
	wrapped             *jsbind.Object
	once, fired, probed bool
	// alone is the list of an event that has only this listener, as most have.
	alone [1]*Listener

	// Where a Go listener was added, for Remove.
	target *jsbind.Object
	event  key
	realm  *jsbind.Realm
}

func (l *Listener) fire(e *Emitter, this jsbind.Value, k key, args []jsbind.Value) jsbind.Value {
	if l.once {
		if l.fired {
			return jsbind.Undefined
		}
		l.fired = true
		if !e.Replaced(&e.module.removeListener) {
			e.removeFired(k, l)
		} else {
			e.Realm.Invoke(e.Object, "removeListener", k.value(e.Realm), l.raw(e, k))
		}
	}
	if l.handler != nil {
		e.module.lendArguments(l.handler, args)
		return jsbind.Undefined
	}
	return l.fn.Call(this, args...)
}

// lendArguments calls a handler with a copy of args. If it had the original, Go would
// move the arguments of every emit to the heap.
func (m *module) lendArguments(handler Handler, args []jsbind.Value) {
	base := len(m.arguments)
	m.arguments = append(m.arguments, args...)
	defer func() {
		clear(m.arguments[base:])
		m.arguments = m.arguments[:base]
	}()
	handler(slices.Clip(m.arguments[base:]))
}

// original returns the function that was registered.
func (l *Listener) original(r *jsbind.Realm) jsbind.Value {
	if !l.fn.Valid() {
		l.fn = r.NewFunc(func(c jsbind.Call) jsbind.Value {
			l.handler(c.Arguments)
			return jsbind.Undefined
		})
	}
	if !l.once {
		// A once wrapper that was added with on.
		if inner := l.fn.Object.Get("listener"); jsbind.Truthy(inner) {
			return inner
		}
	}
	return l.fn.Object
}

// raw returns the function that stands in _events.
func (l *Listener) raw(e *Emitter, k key) *jsbind.Object {
	original := l.original(e.Realm)
	if !l.once {
		return l.fn.Object
	}
	if l.wrapper == nil {
		l.wrapper = e.Realm.NewFunction("bound onceWrapper", 0, func(c jsbind.Call) jsbind.Value {
			return l.fire(e, e.Object, k, c.Arguments)
		})
		jsbind.Define(l.wrapper, "listener", original)
	}
	return l.wrapper
}

// is reports whether removeListener(function) means this listener.
func (l *Listener) is(function *jsbind.Object) bool {
	if l.fn.Object == function || l.wrapper == function {
		return true
	}
	if !l.probed && !l.once && l.fn.Valid() {
		l.wrapped, _ = l.fn.Object.Get("listener").(*jsbind.Object)
		l.probed = true
	}
	return l.wrapped == function
}

// same reports whether other is l, or stands for it after a trip through a script.
func (l *Listener) same(other *Listener) bool {
	if l.once {
		return other == l || l.wrapper != nil && other.fn.Object == l.wrapper
	}
	return other == l || l.fn.Valid() && other.is(l.fn.Object)
}

// On adds a Go listener to any emitter, native or not.
func On(r *jsbind.Realm, target *jsbind.Object, name string, handler Handler) *Listener {
	return listen(r, target, key{name: name}, &Listener{handler: handler}, "on")
}

// Once is On for the next emit only.
func Once(r *jsbind.Realm, target *jsbind.Object, name string, handler Handler) *Listener {
	return listen(r, target, key{name: name}, &Listener{handler: handler}, "once")
}

// Prepend is On for a listener that goes before the others.
func Prepend(r *jsbind.Realm, target *jsbind.Object, name string, handler Handler) *Listener {
	return listen(r, target, key{name: name}, &Listener{handler: handler}, "prependListener")
}

// OnFunc adds a script's function as a listener.
func OnFunc(r *jsbind.Realm, target *jsbind.Object, name string, fn jsbind.Func) *Listener {
	return listen(r, target, key{name: name}, &Listener{fn: fn}, "on")
}

// OnceFunc is OnFunc for the next emit only.
func OnceFunc(r *jsbind.Realm, target *jsbind.Object, name string, fn jsbind.Func) *Listener {
	return listen(r, target, key{name: name}, &Listener{fn: fn}, "once")
}

func listen(r *jsbind.Realm, target *jsbind.Object, event key, l *Listener, method string) *Listener {
	l.target, l.event, l.realm = target, event, r
	addTo(r, target, event, l, method)
	return l
}

// addTo goes through the target's own method, if that is not the built-in one.
func addTo(r *jsbind.Realm, target *jsbind.Object, event key, l *Listener, method string) {
	if e := nativeAdder(r, target, method); e != nil {
		l.once = method == "once"
		e.add(event, l, method == "prependListener")
		return
	}
	if !jsbind.IsFunction(r.Lookup(target, method)) {
		method = "on"
	}
	l.original(r)
	r.Invoke(target, method, event.value(r), l.fn.Object)
}

// nativeAdder returns the target's Emitter if the method is the built-in one, and else nil.
func nativeAdder(r *jsbind.Realm, target *jsbind.Object, method string) *Emitter {
	if e := jsbind.OwnStateOf[Emitter](target); e != nil && e.Object == target {
		if e.module.addsNatively(method, e.Find) {
			return e
		}
	} else if moduleOf(r).addsNatively(method, func(m *Method) jsbind.Value { return r.Lookup(target, m.Name) }) {
		return Of(r, target)
	}
	return nil
}

func (m *module) addsNatively(method string, find func(*Method) jsbind.Value) bool {
	has := func(builtin *Method) bool { return builtin.Is(find(builtin)) }
	switch method {
	case "once":
		return has(&m.addOnce) && has(&m.on)
	case "prependListener":
		return has(&m.prependListener)
	}
	return has(&m.on)
}

// Remove takes back a listener that Go added. It does nothing on nil.
func (l *Listener) Remove() {
	if l != nil && !l.fired {
		removeFrom(l.realm, l.target, l.event, l)
	}
}

func removeFrom(r *jsbind.Realm, target *jsbind.Object, event key, l *Listener) {
	method := r.Lookup(target, "removeListener")
	if moduleOf(r).removeListener.Is(method) {
		Of(r, target).remove(event, l.same)
	} else if jsbind.IsFunction(method) { // A facade may offer only on and once.
		r.Invoke(target, "removeListener", event.value(r), l.original(r))
	}
}

// A Group is a set of listeners that are removed together.
type Group []*Listener

// Add adds listeners to the group.
func (g *Group) Add(listeners ...*Listener) { *g = append(*g, listeners...) }

// Remove removes every listener and empties the group.
func (g *Group) Remove() {
	listeners := slices.Clip(*g)
	*g = nil
	for _, l := range listeners {
		l.Remove()
	}
}

// Emit emits an event on any emitter, native or not.
func Emit(r *jsbind.Realm, target *jsbind.Object, name string, args ...jsbind.Value) bool {
	if e := jsbind.OwnStateOf[Emitter](target); e != nil {
		return e.Emit(name, args...)
	}
	return r.Invoke(target, "emit", append([]jsbind.Value{r.String(name)}, args...)...).ToBoolean()
}

// Count returns the number of listeners on any emitter, native or not.
func Count(r *jsbind.Realm, target *jsbind.Object, name string) int {
	if count, ok := jsbind.AsFunc(r.Lookup(target, "listenerCount")); ok {
		return int(count.Call(target, r.String(name)).ToInteger())
	}
	return Of(r, target).Count(name)
}
