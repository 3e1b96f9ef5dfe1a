package events

import (
	"maps"
	"slices"

	"github.com/gonode/gonode/jsbind"
)

func (w *web) defineTarget() {
	class := newWebClass[target](w, jsbind.ClassSpec{
		Name: "EventTarget",
		Init: func(this *jsbind.Object, _ jsbind.Call) { jsbind.Attach(this, &target{web: w, object: this}) },
	})
	w.target = class
	class.Method("addEventListener", 2, (*target).addEventListener)
	class.Method("removeEventListener", 2, (*target).removeEventListener)
	class.Method("dispatchEvent", 1, func(t *target, c jsbind.Call) jsbind.Value {
		if len(c.Arguments) == 0 {
			panic(w.MissingArgs("event"))
		}
		e := jsbind.StateOf[event](c.Argument(0))
		if e == nil {
			panic(w.InvalidArgType("event", c.Argument(0), "Event"))
		}
		if e.dispatching {
			panic(w.Error("ERR_EVENT_RECURSION", "The event \"%s\" is already being dispatched", e.kind))
		}
		return w.Bool(t.dispatch(delivery{this: c.This, event: e}))
	})
	inspectAs(w, class)
}

// checkCallback returns the second of (type, listener), or nil if that is nullish.
func (w *web) checkCallback(c jsbind.Call) *jsbind.Object {
	if len(c.Arguments) < 2 {
		panic(w.MissingArgs("type", "listener"))
	}
	callback, ok := c.Argument(1).(*jsbind.Object)
	if !ok && !jsbind.IsNullish(c.Argument(1)) {
		panic(w.InvalidArgType("listener", c.Argument(1), "EventListener"))
	}
	return callback
}

func (t *target) addEventListener(c jsbind.Call) jsbind.Value {
	w, options := t.web, c.Argument(2)
	l := &targetListener{identity: identity{callback: w.checkCallback(c), capture: jsbind.IsTrue(options)}}
	if _, given := options.(*jsbind.Object); given {
		flag := func(name string) bool { return jsbind.Get(options, name).ToBoolean() }
		l.once, l.capture, l.passive = flag("once"), flag("capture"), flag("passive")
	} else if !jsbind.IsNullish(options) && !jsbind.IsBool(options) {
		panic(w.InvalidArgType("options", options, "object"))
	}
	signal := w.CheckSignal(jsbind.Get(options, "signal"), "options.signal")
	if l.callback == nil {
		emitWarning(w.Realm, t.newWarning("AddEventListenerArgumentTypeWarning", c.Argument(0),
			"addEventListener called with "+c.Argument(1).String()+" which has no effect."))
		return nil
	}
	if kind := w.ToString(c.Argument(0)).String(); !Aborted(signal) && t.add(kind, l) && signal != nil {
		l.release = OnAbort(w.Realm, signal, func() { t.remove(kind, l) })
	}
	return nil
}

func (t *target) removeEventListener(c jsbind.Call) jsbind.Value {
	callback := t.web.checkCallback(c)
	options := c.Argument(2)
	if callback != nil {
		kind := t.web.ToString(c.Argument(0)).String()
		t.remove(kind, t.find(kind, identity{callback, jsbind.IsTrue(options) || jsbind.IsTrue(jsbind.Get(options, "capture"))}))
	}
	return nil
}

// An attributeHandler is the function in an attribute such as onabort. Its listener keeps
// its place when the function changes.
type attributeHandler struct {
	function jsbind.Func
	listener *targetListener
}

func (w *web) defineHandler(prototype *jsbind.Object, kind string) {
	w.Accessor(prototype, "on"+kind, func(this jsbind.Value) jsbind.Value {
		if handler := w.target.Self(this).handlers[kind]; handler != nil {
			return handler.function.Object
		}
		return jsbind.Null
	}, func(this, value jsbind.Value) { w.target.Self(this).setHandler(this, kind, value) })
}

func (t *target) setHandler(this jsbind.Value, kind string, value jsbind.Value) {
	function, given := jsbind.AsFunc(value)
	switch handler := t.handlers[kind]; {
	case handler != nil && given:
		handler.function = function
	case handler != nil:
		delete(t.handlers, kind)
		t.remove(kind, handler.listener)
	case given:
		handler = &attributeHandler{function: function}
		handler.listener = &targetListener{native: func(e *event) jsbind.Value { return handler.function.Call(this, e.object) }}
		if t.handlers == nil {
			t.handlers = map[string]*attributeHandler{}
		}
		t.handlers[kind] = handler
		t.add(kind, handler.listener)
	}
}

// callbacks returns a function for each listener, Go's included.
func (t *target) callbacks(kind string) (functions []jsbind.Value) {
	for _, l := range t.listeners(kind) {
		if l.callback != nil {
			functions = append(functions, l.callback)
			continue
		}
		functions = append(functions, t.web.NewFunc(func(c jsbind.Call) jsbind.Value {
			return l.native(t.web.event.Self(c.Argument(0)))
		}).Object)
	}
	return functions
}

// scriptHelpers is what embedded scripts may do to a target that others may not.
func (w *web) scriptHelpers() jsbind.Value {
	helpers := w.NewObject()
	jsbind.Define(helpers, "Event", w.event.Constructor)
	jsbind.Define(helpers, "EventTarget", w.target.Constructor)
	w.Method(helpers, "defineHandler", 2, func(c jsbind.Call) jsbind.Value {
		w.defineHandler(c.Argument(0).ToObject(w.VM), c.Argument(1).String())
		return jsbind.Undefined
	})
	w.Method(helpers, "reportFailuresTo", 1, func(c jsbind.Call) jsbind.Value {
		w.report = w.CheckFunc(c.Argument(0), "report")
		return jsbind.Undefined
	})
	// These take a target first.
	add := func(name string, body func(t *target, c jsbind.Call) jsbind.Value) {
		w.Method(helpers, name, 0, func(c jsbind.Call) jsbind.Value {
			return jsbind.OrUndefined(body(w.target.Self(c.Argument(0)), jsbind.Call{This: c.Argument(0), Arguments: jsbind.Rest(c, 1)}))
		})
	}
	add("dispatchTrusted", func(t *target, c jsbind.Call) jsbind.Value {
		e := w.event.Self(c.Argument(0))
		e.trusted = true
		after, _ := jsbind.AsFunc(c.Argument(2))
		return w.Bool(t.dispatch(delivery{this: c.This, event: e, plainValue: c.Argument(1), after: after}))
	})
	add("watchListeners", func(t *target, c jsbind.Call) jsbind.Value {
		watcher := w.CheckFunc(c.Argument(0), "watcher")
		t.changed = func(kind string, count int) { watcher.Call(jsbind.Undefined, w.String(kind), w.Int(count)) }
		return nil
	})
	add("addPlainListener", (*target).addPlainListener)
	add("deliverPlainly", (*target).deliverPlainly)
	add("removeListeners", func(t *target, c jsbind.Call) jsbind.Value {
		for _, l := range t.listeners(c.Argument(0).String()) {
			t.remove(c.Argument(0).String(), l)
		}
		return nil
	})
	add("countListeners", func(t *target, c jsbind.Call) jsbind.Value { return w.Int(len(t.listeners(c.Argument(0).String()))) })
	add("typesOf", func(t *target, _ jsbind.Call) jsbind.Value {
		return w.Strings(slices.SortedFunc(maps.Keys(t.lists), func(a, b string) int { return t.lists[a].position - t.lists[b].position }))
	})
	return helpers
}

// addPlainListener takes (type, listener, once).
func (t *target) addPlainListener(c jsbind.Call) jsbind.Value {
	callback := t.web.CheckFunc(c.Argument(1), "listener").Object
	t.add(t.web.ToString(c.Argument(0)).String(), &targetListener{identity: identity{callback: callback}, plain: true, once: c.Argument(2).ToBoolean()})
	return c.This
}

// deliverPlainly takes (type, value). An event costs more than the rest of a message, so it
// delivers one without, and returns true, unless some listener needs it.
func (t *target) deliverPlainly(c jsbind.Call) jsbind.Value {
	kind := c.Argument(0).String()
	listeners := t.snapshot(kind)
	if slices.ContainsFunc(listeners, func(l *targetListener) bool { return !l.plain && !l.removed }) {
		return t.web.Bool(false)
	}
	for _, l := range listeners {
		if !l.removed {
			t.notify(kind, l, delivery{this: c.This, plainValue: c.Argument(1)})
		}
	}
	return t.web.Bool(true)
}
