package events

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed interface.js
	interfaceSource string
	//go:embed dom_exception.js
	domExceptionSource string

	interfaceScript    = jsbind.NewScript("node:internal/event_target", interfaceSource)
	domExceptionScript = jsbind.NewScript("node:internal/dom_exception", domExceptionSource)
)

// web holds a realm's classes for the web's kind of events.
type web struct {
	*jsbind.Realm
	classes map[string]*jsbind.Object
	event   *jsbind.Class[event]
	target  *jsbind.Class[target]
	signal  *jsbind.Class[signal]

	// report, if set, takes what listeners throw, as a browser's window does.
	report jsbind.Func
}

func webOf(r *jsbind.Realm) *web {
	return jsbind.Shared(r, func(w *web, r *jsbind.Realm) {
		w.Realm, w.classes = r, map[string]*jsbind.Object{}
		w.defineEvent()
		w.defineTarget()
		w.defineSignal()
		w.defineController()
	})
}

// Web returns a getter for Event, CustomEvent, EventTarget, AbortSignal or AbortController.
func Web(name string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value { return webOf(r).classes[name] }
}

func newWebClass[T any](w *web, spec jsbind.ClassSpec) *jsbind.Class[T] {
	spec.Style = jsbind.Web
	class := jsbind.NewClass[T](w.Realm, spec)
	w.classes[spec.Name] = class.Constructor
	return class
}

// inspectAs makes util.inspect show an instance as the named properties.
func inspectAs[T any](w *web, class *jsbind.Class[T], names ...string) {
	class.SymbolMethod(w.SymbolFor("nodejs.util.inspect.custom"), func(_ *T, c jsbind.Call) jsbind.Value {
		fields := w.NewObject()
		for _, name := range names {
			jsbind.Define(fields, name, jsbind.Get(c.This, name))
		}
		return w.Invoke(TargetInternals(w.Realm).(*jsbind.Object), "describe", append([]jsbind.Value{c.This, fields}, c.Arguments...)...)
	})
}

type (
	targetInternals struct{ exports jsbind.Value }
	domException    struct{ constructor jsbind.Value }
)

// TargetInternals builds what embedded scripts need to define web interfaces.
func TargetInternals(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, func(t *targetInternals, r *jsbind.Realm) {
		t.exports = interfaceScript.Run(r, webOf(r).scriptHelpers())
	}).exports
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
