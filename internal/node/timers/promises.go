package timers

import (
	_ "embed"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

//go:embed promises.js
var promisesSource string

var promisesScript = jsbind.NewScript("node:timers/promises", promisesSource)

// A handle is a timeout or an immediate.
type handle interface {
	setRef(ref bool)
	clear()
}

// Promises builds node:timers/promises.
func Promises(r *jsbind.Realm) jsbind.Value {
	m, natives := moduleOf(r), r.NewObject()
	r.Method(natives, "setTimeout", 2, func(c jsbind.Call) jsbind.Value {
		return m.promise(c.Argument(2), func(result *jsbind.Deferred) handle {
			if !jsbind.IsUndefined(c.Argument(0)) {
				r.CheckNumber(c.Argument(0), "delay")
			}
			return m.newTimeout(resolver(result, c.Argument(1)), c.Argument(0), false)
		})
	})
	r.Method(natives, "setImmediate", 1, func(c jsbind.Call) jsbind.Value {
		return m.promise(c.Argument(1), func(result *jsbind.Deferred) handle {
			return m.immediates.add(resolver(result, c.Argument(0)))
		})
	})
	return promisesScript.Run(r, natives)
}

func resolver(result *jsbind.Deferred, value jsbind.Value) action {
	resolve := nativeAction(func() { result.Resolve(value) })
	resolve.rare.holds = []jsbind.Value{result.Promise, value}
	return resolve
}

// promise starts a handle, and applies the signal and ref options to it.
func (m *module) promise(options jsbind.Value, start func(*jsbind.Deferred) handle) jsbind.Value {
	r := m.realm
	var stopWatching func()
	promise := r.Async(func(result *jsbind.Deferred) {
		if !jsbind.IsUndefined(options) {
			r.CheckObject(options, "options")
		}
		signal := r.CheckSignal(jsbind.Get(options, "signal"), "options.signal")
		ref := r.BoolOption(options, "ref", true)
		if events.Aborted(signal) {
			panic(events.AbortError(r, signal))
		}
		started := start(result)
		started.setRef(ref)
		if signal != nil {
			stopWatching = events.OnAbort(r, signal, func() {
				started.clear()
				result.Reject(events.AbortError(r, signal))
			})
		}
	})
	if stopWatching == nil {
		return promise
	}
	return r.Invoke(promise, "finally", r.NewFunc(func(jsbind.Call) jsbind.Value {
		stopWatching()
		return jsbind.Undefined
	}).Object)
}
