package events

import (
	"fmt"
	"math"
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A signal is the state of an AbortSignal.
type signal struct {
	target
	reason jsbind.Value // nil until it aborts

	// A signal made by AbortSignal.any has sources. A long-lived source holds its
	// dependents weakly, unless they have listeners.
	sources    []*signal
	dependents []weak.Pointer[signal]
	listened   map[*signal]struct{}
}

type controller struct{ signal *signal }

func (w *web) newSignal() *signal {
	s := &signal{target: target{web: w, object: w.signal.Blank(), maxListeners: w.Int(0)}}
	jsbind.Attach(s.object, &s.target, s)
	return s
}

func (w *web) orAbortError(reason jsbind.Value) jsbind.Value {
	if jsbind.IsUndefined(reason) {
		return NewDOMException(w.Realm, "This operation was aborted", "AbortError")
	}
	return reason
}

func (s *signal) abort(reason jsbind.Value) {
	if s.reason != nil {
		return
	}
	// Every dependent signal reads as aborted before any listener runs.
	s.reason = s.web.orAbortError(reason)
	aborted := []*signal{s}
	for _, pointer := range s.dependents {
		if dependent := pointer.Value(); dependent != nil && dependent.reason == nil {
			dependent.reason = s.reason
			aborted = append(aborted, dependent)
		}
	}
	s.dependents = nil
	for _, each := range aborted {
		if len(each.snapshot("abort")) > 0 {
			each.dispatch(delivery{this: each.object, event: s.web.newTrustedEvent("abort")})
		}
		each.holdFromSources(false)
	}
}

func (s *signal) holdFromSources(hold bool) {
	for _, source := range s.sources {
		if hold && s.reason == nil {
			source.listened[s] = struct{}{}
		} else {
			delete(source.listened, s)
		}
	}
}

func (s *signal) addDependent(dependent *signal) {
	if s.listened == nil {
		s.listened = map[*signal]struct{}{}
	}
	if len(s.dependents) == cap(s.dependents) {
		s.dependents = slices.DeleteFunc(s.dependents, func(pointer weak.Pointer[signal]) bool {
			other := pointer.Value()
			return other == nil || other.reason != nil
		})
		s.dependents = slices.Grow(s.dependents, len(s.dependents)+1)
	}
	s.dependents = append(s.dependents, weak.Make(dependent))
}

// anyOf is AbortSignal.any.
func (w *web) anyOf(iterable jsbind.Value) *signal {
	if object, ok := iterable.(*jsbind.Object); !ok || !jsbind.IsFunction(object.GetSymbol(goja.SymIterator)) {
		panic(w.TypeError("ERR_INVALID_ARG_TYPE", "signals can not be converted to sequence."))
	}
	var inputs []*signal
	w.VM.ForOf(iterable, func(item jsbind.Value) bool {
		input := jsbind.StateOf[signal](item)
		if input == nil {
			panic(w.InvalidArgType(fmt.Sprintf("signals[%d]", len(inputs)), item, "AbortSignal"))
		}
		inputs = append(inputs, input)
		return true
	})

	s := w.newSignal()
	if i := slices.IndexFunc(inputs, func(input *signal) bool { return input.reason != nil }); i >= 0 {
		s.reason = inputs[i].reason
		return s
	}
	s.follow(inputs)
	return s
}

func (s *signal) follow(inputs []*signal) {
	known := map[*signal]bool{}
	for _, input := range inputs {
		sources := input.sources
		if sources == nil {
			sources = []*signal{input}
		}
		for _, source := range sources {
			if !known[source] {
				known[source], s.sources = true, append(s.sources, source)
				source.addDependent(s)
			}
		}
	}
	s.changed = func(kind string, count int) {
		if kind == "abort" {
			s.holdFromSources(count > 0)
		}
	}
}

func (w *web) defineSignal() {
	class := newWebClass[signal](w, jsbind.ClassSpec{Name: "AbortSignal", Parent: w.target.Constructor})
	w.signal = class
	class.Getter("aborted", func(s *signal) jsbind.Value { return w.Bool(s.reason != nil) })
	class.Getter("reason", func(s *signal) jsbind.Value { return s.reason })
	class.Method("throwIfAborted", 0, func(s *signal, _ jsbind.Call) jsbind.Value {
		if s.reason != nil {
			panic(s.reason)
		}
		return nil
	})
	w.defineHandler(class.Prototype, "abort")
	inspectAs(w, class, "aborted")

	static := func(name string, length int, build func(argument jsbind.Value) *signal) {
		jsbind.DefineHidden(class.Constructor, name, w.NewFunction(name, length, func(c jsbind.Call) jsbind.Value { return build(c.Argument(0)).object }))
	}
	static("any", 1, w.anyOf)
	static("abort", 0, func(reason jsbind.Value) *signal {
		s := w.newSignal()
		s.abort(reason)
		return s
	})
	static("timeout", 1, func(delay jsbind.Value) *signal {
		w.CheckInt(delay, "delay", 0, math.MaxUint32)
		s := w.newSignal()
		w.Hooks.After(w.Realm, delay, func() {
			s.abort(NewDOMException(w.Realm, "The operation was aborted due to timeout", "TimeoutError"))
		})
		return s
	})
}

func (w *web) defineController() {
	class := newWebClass[controller](w, jsbind.ClassSpec{
		Name: "AbortController",
		Init: func(this *jsbind.Object, _ jsbind.Call) { jsbind.Attach(this, &controller{w.newSignal()}) },
	})
	class.Getter("signal", func(c *controller) jsbind.Value { return c.signal.object })
	class.Method("abort", 0, func(c *controller, call jsbind.Call) jsbind.Value {
		c.signal.abort(call.Argument(0))
		return nil
	})
	inspectAs(w, class, "signal")
}

// Aborted reports whether a signal, which may be nil, has aborted.
func Aborted(signal *jsbind.Object) bool {
	return signal != nil && jsbind.Truthy(signal.Get("aborted"))
}

// AbortError makes the error for an operation that the signal cancelled.
func AbortError(r *jsbind.Realm, signal *jsbind.Object) *jsbind.Object {
	return r.AbortError(signal.Get("reason"))
}

// OnAbort calls f when the signal aborts, or in a microtask if it already has, and
// stopImmediatePropagation cannot prevent that. The signal may be nil, or a package's
// imitation. The result stops listening.
func OnAbort(r *jsbind.Realm, signal *jsbind.Object, f func()) (stop func()) {
	if signal == nil {
		return func() {}
	}
	return onAbort(r, signal, &targetListener{native: func(*event) jsbind.Value {
		f()
		return jsbind.Undefined
	}})
}

func onAbort(r *jsbind.Realm, signal *jsbind.Object, l *targetListener) (stop func()) {
	t := jsbind.StateOf[target](signal)
	if t != nil && !Aborted(signal) {
		l.once, l.resistsStop = true, true
		if !t.add("abort", l) {
			return func() {}
		}
		return func() { t.remove("abort", l) }
	}

	callback := jsbind.Func{Object: l.callback}
	if l.native != nil {
		callback = r.NewFunc(func(jsbind.Call) jsbind.Value { return l.native(nil) })
	}
	if Aborted(signal) {
		r.QueueMicrotask(func() { callback.Call(jsbind.Undefined) })
		return func() {}
	}
	options := r.NewObject()
	jsbind.Define(options, "once", r.Bool(true))
	r.Invoke(signal, "addEventListener", r.String("abort"), callback.Object, options)
	return func() { r.Invoke(signal, "removeEventListener", r.String("abort"), callback.Object) }
}
