package events

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

//go:embed async_resource.js
var asyncResourceSource string

var asyncResourceScript = jsbind.NewScript("node:events", asyncResourceSource)

func (m *module) addStatics() {
	r, constructor := m.realm, m.class.Constructor
	jsbind.Define(constructor, "EventEmitter", constructor)
	jsbind.Define(constructor, "usingDomains", r.Bool(false))
	jsbind.Define(constructor, "errorMonitor", errorMonitor)
	jsbind.Define(constructor, "captureRejectionSymbol", r.SymbolFor("nodejs.rejection"))
	r.Accessor(constructor, "captureRejections",
		func(jsbind.Value) jsbind.Value { return r.Bool(m.captureRejections) },
		func(_, value jsbind.Value) {
			m.captureRejections = r.CheckBool(value, "EventEmitter.captureRejections")
		})
	r.Accessor(constructor, "defaultMaxListeners",
		func(jsbind.Value) jsbind.Value { return m.defaultMaxListeners },
		func(_, value jsbind.Value) {
			r.CheckNumberMin(value, "defaultMaxListeners", 0)
			m.defaultMaxListeners = value
		})
	r.Method(constructor, "init", 1, func(c jsbind.Call) jsbind.Value {
		Own(r, c.This.ToObject(r.VM)).CaptureRejections(c.Argument(0))
		return jsbind.Undefined
	})

	// These take emitters and event targets alike.
	r.Method(constructor, "once", 2, m.once)
	r.Method(constructor, "on", 2, m.iterate)
	r.Method(constructor, "addAbortListener", 2, m.addAbortListener)
	r.Method(constructor, "getEventListeners", 2, m.getEventListeners)
	r.Method(constructor, "getMaxListeners", 1, m.getMaxListeners)
	r.Method(constructor, "setMaxListeners", 0, m.setMaxListeners)
	r.Method(constructor, "listenerCount", 2, m.listenerCount)
	r.Lazy(constructor, "EventEmitterAsyncResource", func() jsbind.Value { return asyncResourceScript.Run(r, nil) })
}

func (m *module) addAbortListener(c jsbind.Call) jsbind.Value {
	r := m.realm
	signal := r.CheckSignal(c.Argument(0), "signal")
	if signal == nil {
		panic(r.InvalidArgType("signal", c.Argument(0), "AbortSignal"))
	}
	stop := onAbort(r, signal, &targetListener{identity: identity{callback: r.CheckFunc(c.Argument(1), "listener").Object}})
	disposable := r.CreateObject(nil)
	r.Check(disposable.SetSymbol(r.WellKnownSymbol("dispose"), r.NewFunc(func(jsbind.Call) jsbind.Value {
		stop()
		return jsbind.Undefined
	}).Object))
	return disposable
}

// emitterMethod returns a method of something that is not an event target, or throws.
func (m *module) emitterMethod(source jsbind.Value, argument, name string) jsbind.Func {
	method, ok := jsbind.AsFunc(jsbind.Get(source, name))
	if !ok {
		panic(m.realm.InvalidArgType(argument, source, "EventEmitter", "EventTarget"))
	}
	return method
}

func (m *module) getEventListeners(c jsbind.Call) jsbind.Value {
	source := c.Argument(0)
	if t := jsbind.StateOf[target](source); t != nil && !jsbind.IsFunction(jsbind.Get(source, "listeners")) {
		return m.realm.NewArray(t.callbacks(c.Argument(1).String())...)
	}
	return m.emitterMethod(source, "emitter", "listeners").Call(source, c.Argument(1))
}

func (m *module) listenerCount(c jsbind.Call) jsbind.Value {
	r, source := m.realm, c.Argument(0).ToObject(m.realm.VM)
	if method, ok := jsbind.AsFunc(source.Get("listenerCount")); ok {
		return method.Call(source, c.Argument(1))
	}
	if t := jsbind.StateOf[target](source); t != nil {
		return r.Int(len(t.listeners(c.Argument(1).String())))
	}
	return r.Int(len(Of(r, source).load(keyOf(c.Argument(1)))))
}

func (m *module) getMaxListeners(c jsbind.Call) jsbind.Value {
	source := c.Argument(0)
	if t := jsbind.StateOf[target](source); t != nil {
		return t.limit()
	}
	return m.emitterMethod(source, "emitter", "getMaxListeners").Call(source)
}

func (m *module) setMaxListeners(c jsbind.Call) jsbind.Value {
	limit := c.Argument(0)
	if jsbind.IsUndefined(limit) {
		limit = m.defaultMaxListeners
	}
	m.realm.CheckNumberMin(limit, "setMaxListeners", 0)
	if len(c.Arguments) < 2 {
		m.defaultMaxListeners = limit
	}
	for _, source := range jsbind.Rest(c, 1) {
		if t := jsbind.StateOf[target](source); t != nil {
			t.maxListeners, t.warned = limit, false
		} else {
			m.emitterMethod(source, "eventTargets", "setMaxListeners").Call(source, limit)
		}
	}
	return jsbind.Undefined
}
