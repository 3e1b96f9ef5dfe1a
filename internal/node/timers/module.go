package timers

import (
	"slices"

	"github.com/gonode/gonode/jsbind"
)

type module struct {
	realm      *jsbind.Realm
	scheduler  *scheduler
	immediates *immediateQueue

	timeoutClass   handleClass[timeout, *timeout]
	immediateClass handleClass[immediate, *immediate]

	timeoutsByID              map[int]*timeout
	lastID                    int
	warnedNegative, warnedNaN bool
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		*m = module{realm: r, scheduler: schedulerOf(r), immediates: immediatesOf(r)}
	})
}

// Module builds node:timers.
func Module(r *jsbind.Realm) jsbind.Value {
	m := moduleOf(r)
	m.defineTimeout()
	m.defineImmediate()

	exports := r.NewObject()
	r.Method(exports, "setTimeout", 2, func(c jsbind.Call) jsbind.Value { return m.setTimeout(c, false) })
	r.Method(exports, "clearTimeout", 1, m.clearTimeout)
	r.Method(exports, "setImmediate", 1, m.setImmediate)
	r.Method(exports, "clearImmediate", 1, m.clearImmediate)
	r.Method(exports, "setInterval", 2, func(c jsbind.Call) jsbind.Value { return m.setTimeout(c, true) })
	r.Method(exports, "clearInterval", 1, m.clearTimeout)
	r.Lazy(exports, "promises", func() jsbind.Value { return r.Require("timers/promises") })
	for _, name := range []string{"setTimeout", "setImmediate"} {
		promisified := r.NewFunc(func(jsbind.Call) jsbind.Value { return jsbind.Export("timers/promises", name)(r) })
		r.Check(exports.Get(name).(*jsbind.Object).DefineAccessorPropertySymbol(
			r.SymbolFor("nodejs.util.promisify.custom"), promisified.Object, nil, 0, 0))
	}
	return exports
}

// After implements the hook of that name in [jsbind.Hooks].
func After(r *jsbind.Realm, milliseconds jsbind.Value, f func()) {
	moduleOf(r).newTimeout(nativeAction(f), milliseconds, false).setRef(false)
}

// QueueMicrotask builds the global function of that name.
func QueueMicrotask(r *jsbind.Realm) jsbind.Value {
	return r.NewFunction("queueMicrotask", 1, func(c jsbind.Call) jsbind.Value {
		r.QueueMicrotaskCall(r.CheckFunc(c.Argument(0), "callback"))
		return jsbind.Undefined
	})
}

// Active names the timers and immediates that keep the loop alive.
func Active(r *jsbind.Realm) []string {
	return slices.Concat(
		slices.Repeat([]string{"Timeout"}, schedulerOf(r).active()),
		slices.Repeat([]string{"Immediate"}, immediatesOf(r).referenced))
}
