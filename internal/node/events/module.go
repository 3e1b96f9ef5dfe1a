package events

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

var errorMonitor = goja.NewSymbol("events.errorMonitor")

type module struct {
	realm *jsbind.Realm
	class *jsbind.Class[Emitter]

	// The prototype's own methods, to tell when a script has replaced one.
	emit, on, addOnce, prependListener, removeListener Method
	caches                                             cacheTable

	// arguments is a stack of those that are lent to running Handlers.
	arguments []jsbind.Value

	defaultMaxListeners jsbind.Value
	captureRejections   bool
	onCopy              func(*jsbind.Object)
}

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

// Module builds node:events.
func Module(r *jsbind.Realm) jsbind.Value { return Constructor(r) }

// Constructor returns EventEmitter.
func Constructor(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).class.Constructor }

func (m *module) setup(r *jsbind.Realm) {
	m.realm, m.defaultMaxListeners = r, r.Int(10)
	m.emit.Name, m.removeListener.Name = "emit", "removeListener"
	m.on.Name, m.addOnce.Name, m.prependListener.Name = "on", "once", "prependListener"
	m.class = jsbind.NewClass[Emitter](r, jsbind.ClassSpec{
		Name: "EventEmitter", Length: 1, Style: jsbind.Mixin,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			e := Own(r, this)
			e.AddOwnFields()
			e.CaptureRejections(c.Argument(0))
		},
	})
	m.addState()
	m.addMethods()
	m.addQueries()
	m.addStatics()
}

// method adds a prototype method that works on any object.
func (m *module) method(name string, length int, body func(e *Emitter, c jsbind.Call) jsbind.Value) *jsbind.Object {
	r := m.realm
	return r.Method(m.class.Prototype, name, length, func(c jsbind.Call) jsbind.Value {
		return body(Of(r, c.This.ToObject(r.VM)), c)
	})
}

func (m *module) addState() {
	r, prototype := m.realm, m.class.Prototype
	r.HiddenAccessor(prototype, "_events", func(this jsbind.Value) jsbind.Value {
		e := jsbind.StateOf[Emitter](this)
		if e == nil || e.exposed {
			return jsbind.Undefined
		}
		return e.expose()
	}, func(this, table jsbind.Value) {
		object := this.ToObject(r.VM)
		// Mixing our prototype into another must not give that one listeners to share.
		mixedIn := jsbind.IsUndefined(table) && jsbind.OwnStateOf[Emitter](object) == nil
		if object != prototype && !mixedIn {
			Own(r, object).adopt(table)
		}
	})
	r.HiddenAccessor(prototype, "_eventsCount", func(this jsbind.Value) jsbind.Value {
		if e := jsbind.StateOf[Emitter](this); e != nil {
			return r.Int(len(e.keys()))
		}
		return r.Int(0)
	}, func(_, _ jsbind.Value) {})
	m.class.Value("_maxListeners", jsbind.Undefined)
	m.class.OwnFields("_events")
	m.class.Enumerate("_eventsCount")
}

func (m *module) addMethods() {
	r := m.realm
	m.method("setMaxListeners", 1, func(e *Emitter, c jsbind.Call) jsbind.Value {
		r.CheckNumberMin(c.Argument(0), "setMaxListeners", 0)
		jsbind.Set(e.Object, "_maxListeners", c.Argument(0))
		return c.This
	})
	m.emit.Builtin = m.method("emit", 1, func(e *Emitter, c jsbind.Call) jsbind.Value {
		return r.Bool(e.emit(c.This, keyOf(c.Argument(0)), jsbind.Rest(c, 1)))
	})

	adder := func(prepend bool) func(*Emitter, jsbind.Call) jsbind.Value {
		return func(e *Emitter, c jsbind.Call) jsbind.Value {
			e.add(keyOf(c.Argument(0)), &Listener{fn: r.CheckFunc(c.Argument(1), "listener")}, prepend)
			return c.This
		}
	}
	m.on.Builtin = m.method("addListener", 2, adder(false))
	m.class.Value("on", m.on.Builtin)
	m.prependListener.Builtin = m.method("prependListener", 2, adder(true))

	// once goes through on, which subclasses override.
	onceAdder := func(via *Method) func(*Emitter, jsbind.Call) jsbind.Value {
		return func(e *Emitter, c jsbind.Call) jsbind.Value {
			k, l := keyOf(c.Argument(0)), &Listener{fn: r.CheckFunc(c.Argument(1), "listener"), once: true}
			if this := c.This.ToObject(r.VM); !via.Is(r.Lookup(this, via.Name)) {
				r.Invoke(this, via.Name, c.Argument(0), l.raw(e, k))
			} else {
				e.add(k, l, via == &m.prependListener)
			}
			return c.This
		}
	}
	m.addOnce.Builtin = m.method("once", 2, onceAdder(&m.on))
	m.method("prependOnceListener", 2, onceAdder(&m.prependListener))

	m.removeListener.Builtin = m.method("removeListener", 2, func(e *Emitter, c jsbind.Call) jsbind.Value {
		function := r.CheckFunc(c.Argument(1), "listener").Object
		e.remove(keyOf(c.Argument(0)), func(l *Listener) bool { return l.is(function) })
		return c.This
	})
	m.class.Value("off", m.removeListener.Builtin)
	m.method("removeAllListeners", 1, func(e *Emitter, c jsbind.Call) jsbind.Value {
		if len(c.Arguments) > 0 {
			e.removeAll(keyOf(c.Argument(0)))
			return c.This
		}
		last := key{name: "removeListener"}
		for _, k := range e.keys() {
			if k != last {
				e.removeAll(k)
			}
		}
		e.removeAll(last)
		return c.This
	})
}

func (m *module) addQueries() {
	r := m.realm
	m.method("getMaxListeners", 0, func(e *Emitter, _ jsbind.Call) jsbind.Value { return e.maxListeners() })
	m.method("listeners", 1, func(e *Emitter, c jsbind.Call) jsbind.Value {
		var functions []jsbind.Value
		for _, l := range e.load(keyOf(c.Argument(0))) {
			functions = append(functions, l.original(r))
		}
		return r.NewArray(functions...)
	})
	m.method("rawListeners", 1, func(e *Emitter, c jsbind.Call) jsbind.Value {
		k := keyOf(c.Argument(0))
		return e.rawArray(k, e.load(k))
	})
	m.method("listenerCount", 2, func(e *Emitter, c jsbind.Call) jsbind.Value {
		function, _ := c.Argument(1).(*jsbind.Object)
		count := 0
		for _, l := range e.load(keyOf(c.Argument(0))) {
			if jsbind.IsNullish(c.Argument(1)) || function != nil && l.is(function) {
				count++
			}
		}
		return r.Int(count)
	})
	m.method("eventNames", 0, func(e *Emitter, _ jsbind.Call) jsbind.Value {
		var names []jsbind.Value
		for _, k := range e.keys() {
			names = append(names, k.value(r))
		}
		return r.NewArray(names...)
	})
}
