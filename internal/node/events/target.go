package events

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed target.js
	targetSource string
	//go:embed abort.js
	abortSource string
	//go:embed dom_exception.js
	domExceptionSource string

	targetScript       = jsbind.NewScript("node:internal/event_target", targetSource)
	abortScript        = jsbind.NewScript("node:internal/abort", abortSource)
	domExceptionScript = jsbind.NewScript("node:internal/dom_exception", domExceptionSource)
)

type (
	targets      struct{ exports jsbind.Value }
	aborts       struct{ exports jsbind.Value }
	domException struct{ constructor jsbind.Value }
)

func targetsOf(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, func(t *targets, r *jsbind.Realm) { t.exports = targetScript.Run(r, nil) }).exports
}

// Target returns a getter for one export of target.js, such as EventTarget.
func Target(name string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value { return jsbind.Get(targetsOf(r), name) }
}

// Abort returns a getter for AbortController or AbortSignal.
func Abort(name string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value {
		loaded := jsbind.Shared(r, func(a *aborts, r *jsbind.Realm) { a.exports = abortScript.Run(r, targetsOf(r)) })
		return jsbind.Get(loaded.exports, name)
	}
}

// DOMException returns the class of that name.
func DOMException(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, func(d *domException, r *jsbind.Realm) {
		d.constructor = domExceptionScript.Run(r, nil)
	}).constructor
}

// NewDOMException makes a DOMException with a name such as "DataCloneError".
func NewDOMException(r *jsbind.Realm, message, name string) *jsbind.Object {
	return r.Construct(DOMException(r), r.String(message), r.String(name))
}

// Aborted reports whether a signal, which may be nil, has aborted.
func Aborted(signal *jsbind.Object) bool {
	return signal != nil && jsbind.Truthy(signal.Get("aborted"))
}

// AbortError makes the error for an operation that the signal cancelled.
func AbortError(r *jsbind.Realm, signal *jsbind.Object) *jsbind.Object {
	return r.AbortError(signal.Get("reason"))
}

// OnAbort calls f when the signal aborts, or in a microtask if it already has.
// The signal may be nil. The result stops listening.
func OnAbort(r *jsbind.Realm, signal *jsbind.Object, f func()) (stop func()) {
	if signal == nil {
		return func() {}
	}
	listener := r.NewFunc(func(jsbind.Call) jsbind.Value {
		f()
		return jsbind.Undefined
	})
	remove, _ := jsbind.AsFunc(r.Invoke(targetsOf(r).(*jsbind.Object), "onAbort", signal, listener.Object))
	return func() { remove.Call(jsbind.Undefined) }
}

// TargetInternals returns all that target.js exports, for scripts that define web interfaces.
func TargetInternals(r *jsbind.Realm) jsbind.Value { return targetsOf(r) }
