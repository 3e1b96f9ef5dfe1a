// Package events owns node:events: EventEmitter in Go, for scripts and for the
// native classes that extend it, and the web's EventTarget and AbortSignal.
package events

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An Emitter is the state of an EventEmitter. Native classes embed it, call Init
// and attach it to their object.
type Emitter struct {
	Realm  *jsbind.Realm
	Object *jsbind.Object
	// Watcher, if set, is told when listeners come and go.
	Watcher Watcher

	module  *module
	entries []entry
	// exposed is set once a script has touched _events, which from then on holds
	// the listeners in place of entries.
	exposed           bool
	captureRejections bool
	cacheIndex        uint8 // into the caches of each Method
}

// A Watcher learns of changes to the listeners of events with string names.
type Watcher interface {
	ListenerAdded(name string, prepended bool)
	ListenerRemoved(name string)
}

// A key is an event's name: a string or a symbol.
type key struct {
	name   string
	symbol *goja.Symbol
}

func keyOf(v jsbind.Value) key {
	if symbol, ok := v.(*goja.Symbol); ok {
		return key{symbol: symbol}
	}
	return key{name: v.String()}
}

func (k key) value(r *jsbind.Realm) jsbind.Value {
	if k.symbol != nil {
		return k.symbol
	}
	return r.String(k.name)
}

type entry struct {
	key key
	// listeners is only ever appended to or replaced, so an emit in progress
	// keeps the list that it started with.
	listeners []*Listener
	warned    bool
}

// Init prepares an embedded Emitter.
func (e *Emitter) Init(r *jsbind.Realm, object *jsbind.Object) {
	e.Realm, e.Object, e.module = r, object, moduleOf(r)
	e.captureRejections = e.module.captureRejections
	e.cacheIndex = e.module.caches.indexFor(object)
}

// CaptureRejections applies the captureRejections property of constructor options.
func (e *Emitter) CaptureRejections(options jsbind.Value) {
	if capture := jsbind.Get(options, "captureRejections"); capture.ToBoolean() {
		e.captureRejections = e.Realm.CheckBool(capture, "options.captureRejections")
	}
}

// Of returns an object's Emitter, and gives it one if it has none: scripts mix
// the prototype into objects without calling the constructor.
func Of(r *jsbind.Realm, object *jsbind.Object) *Emitter {
	if e := jsbind.StateOf[Emitter](object); e != nil {
		return e
	}
	// A copy of an emitter has been given that one's table, and shares its listeners.
	_, copied := r.Lookup(object, "_events").(*jsbind.Object)
	e := Own(r, object)
	e.exposed = copied
	if copied && e.module.onCopy != nil {
		e.module.onCopy(object)
	}
	return e
}

// OnCopy sets a function to call when a copy of an emitter is first used.
func OnCopy(r *jsbind.Realm, f func(copied *jsbind.Object)) { moduleOf(r).onCopy = f }

// AddOwnFields makes _events an own property, so that a copy of the object gets it.
func (e *Emitter) AddOwnFields() { e.module.class.AddOwnFields(e.Object) }

// Own is Of for constructors: it does not accept an Emitter from a prototype.
func Own(r *jsbind.Realm, object *jsbind.Object) *Emitter {
	e := jsbind.OwnStateOf[Emitter](object)
	if e == nil {
		e = new(Emitter)
		e.Init(r, object)
		jsbind.Attach(object, e)
	}
	return e
}

// Emit emits an event, through the object's own emit if a script has replaced it.
func (e *Emitter) Emit(name string, args ...jsbind.Value) bool {
	if e.EmitOverridden() {
		return e.Realm.Invoke(e.Object, "emit", append([]jsbind.Value{e.Realm.String(name)}, args...)...).ToBoolean()
	}
	return e.emit(e.Object, key{name: name}, args)
}

// Lookup reads a property of the emitter's object, such as a method that a script may
// have replaced. It gives nil if there is none.
func (e *Emitter) Lookup(name string) jsbind.Value { return e.Realm.Lookup(e.Object, name) }

// Count returns the number of listeners for an event.
func (e *Emitter) Count(name string) int { return len(e.load(key{name: name})) }

// ReachesOnly reports whether emitting an event would do nothing but run one listener of Go's.
func (e *Emitter) ReachesOnly(l *Listener) bool {
	found := e.find(l.event)
	return found != nil && len(found.listeners) == 1 && found.listeners[0] == l && !e.EmitOverridden()
}

// EmitOverridden reports whether a script has replaced emit, and so sees every event.
func (e *Emitter) EmitOverridden() bool { return e.Replaced(&e.module.emit) }

// Observed reports whether some event could run a listener or a script.
func (e *Emitter) Observed() bool { return len(e.entries) > 0 || e.exposed || e.EmitOverridden() }

func (e *Emitter) emit(this jsbind.Value, k key, args []jsbind.Value) bool {
	isError := k == key{name: "error"}
	if isError {
		e.emit(this, key{symbol: errorMonitor}, args)
	}
	listeners := e.load(k)
	if len(listeners) == 0 {
		if isError {
			panic(e.unhandledError(args))
		}
		return false
	}
	for _, l := range listeners {
		result := l.fire(e, this, k, args)
		if e.captureRejections && !jsbind.IsNullish(result) {
			e.watchResult(result, k, slices.Clone(args))
		}
	}
	return true
}

func (e *Emitter) unhandledError(args []jsbind.Value) jsbind.Value {
	r, cause := e.Realm, jsbind.Undefined
	if len(args) > 0 {
		cause = args[0]
	}
	if r.VM.InstanceOf(cause, r.Intrinsic("Error")) {
		return cause
	}
	var shown string
	if r.Try(func() { shown = r.Hooks.Inspect(r, cause) }) != nil {
		shown = cause.String()
	}
	err := r.Error("ERR_UNHANDLED_ERROR", "Unhandled error. (%s)", shown)
	jsbind.Define(err, "context", cause)
	return err
}

// watchResult routes the rejection of an async listener to the emitter.
func (e *Emitter) watchResult(result jsbind.Value, k key, args []jsbind.Value) {
	r := e.Realm
	rejected := func(reason jsbind.Value) {
		if handler, ok := jsbind.AsFunc(e.Object.GetSymbol(r.SymbolFor("nodejs.rejection"))); ok {
			handler.Call(e.Object, append([]jsbind.Value{reason, k.value(r)}, args...)...)
			return
		}
		// An async error listener that rejects must not come back here.
		e.captureRejections = false
		defer func() { e.captureRejections = true }()
		e.Emit("error", reason)
	}
	if thrown := r.Try(func() {
		if then, ok := jsbind.AsFunc(jsbind.Get(result, "then")); ok {
			then.Call(result, jsbind.Undefined, r.NewFunc(func(c jsbind.Call) jsbind.Value {
				reason := c.Argument(0)
				r.NextTick(func() { rejected(reason) })
				return jsbind.Undefined
			}).Object)
		}
	}); thrown != nil {
		e.Emit("error", thrown)
	}
}

func (e *Emitter) add(k key, l *Listener, prepend bool) {
	if e.Count("newListener") > 0 {
		e.Emit("newListener", k.value(e.Realm), l.original(e.Realm))
	}
	if count := e.insert(k, l, prepend); count > 1 {
		e.warnOfLeak(k, count)
	}
	if e.Watcher != nil && k.symbol == nil {
		e.Watcher.ListenerAdded(k.name, prepend)
	}
}

// remove takes out the most recently added listener that matches.
func (e *Emitter) remove(k key, matches func(*Listener) bool) {
	listeners := e.load(k)
	for i, l := range slices.Backward(listeners) {
		if matches(l) {
			e.removeAt(k, listeners, i)
			return
		}
	}
}

// removeFired takes out a once listener. They fire oldest first, so a search from the
// newest would make one emit quadratic.
func (e *Emitter) removeFired(k key, l *Listener) {
	if e.exposed && e.shiftExposed(k, l) {
		e.announceRemoval(k, l)
		return
	}
	listeners := e.load(k)
	if i := slices.IndexFunc(listeners, l.same); i >= 0 {
		e.removeAt(k, listeners, i)
	}
}

func (e *Emitter) removeAt(k key, listeners []*Listener, i int) {
	// Cutting off the first saves a copy, but the array goes on holding it and all that it keeps.
	const fewListeners = 16
	if i == 0 && (len(listeners) == 1 || len(listeners) > fewListeners || listeners[0].handler != nil) {
		e.store(k, listeners[1:])
	} else {
		e.store(k, append(listeners[:i:i], listeners[i+1:]...))
	}
	e.announceRemoval(k, listeners[i])
}

func (e *Emitter) announceRemoval(k key, l *Listener) {
	if e.Count("removeListener") > 0 {
		e.Emit("removeListener", k.value(e.Realm), l.original(e.Realm))
	}
	if e.Watcher != nil && k.symbol == nil {
		e.Watcher.ListenerRemoved(k.name)
	}
}

// RemoveAll removes the listeners of an event, newest first.
func (e *Emitter) RemoveAll(name string) { e.removeAll(key{name: name}) }

func (e *Emitter) removeAll(k key) {
	if e.Count("removeListener") == 0 {
		e.store(k, nil)
		if e.Watcher != nil && k.symbol == nil {
			e.Watcher.ListenerRemoved(k.name)
		}
		return
	}
	for _, l := range slices.Backward(e.load(k)) {
		e.remove(k, l.same)
	}
}

func (e *Emitter) maxListeners() jsbind.Value {
	if limit := e.Lookup("_maxListeners"); !jsbind.IsUndefined(limit) {
		return limit
	}
	return e.module.defaultMaxListeners
}

func (e *Emitter) warnOfLeak(k key, count int) {
	limit := e.maxListeners()
	if n := limit.ToFloat(); n <= 0 || float64(count) <= n || !e.markWarned(k) {
		return
	}
	r := e.Realm
	name := k.name
	if k.symbol != nil {
		name = "Symbol(" + k.symbol.String() + ")"
	}
	warning := r.NewError("Error", "Possible EventEmitter memory leak detected. "+r.Int(count).String()+" "+name+
		" listeners added to ["+jsbind.Get(e.Lookup("constructor"), "name").String()+"]. MaxListeners is "+
		limit.String()+". Use emitter.setMaxListeners() to increase limit")
	jsbind.Define(warning, "name", r.String("MaxListenersExceededWarning"))
	jsbind.Define(warning, "emitter", e.Object)
	jsbind.Define(warning, "type", k.value(r))
	jsbind.Define(warning, "count", r.Int(count))
	emitWarning(r, warning)
}

func emitWarning(r *jsbind.Realm, warning *jsbind.Object) {
	r.Invoke(r.Require("process").(*jsbind.Object), "emitWarning", warning)
}
