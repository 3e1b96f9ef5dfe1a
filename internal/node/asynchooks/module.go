// Package asynchooks owns node:async_hooks and v8.promiseHooks. AsyncLocalStorage
// needs only jsbind's async context. Deferred work gets ids once a script asks for
// one or enables a hook, and promises only while a hook is enabled.
package asynchooks

import "github.com/gonode/gonode/jsbind"

type module struct {
	realm  *jsbind.Realm
	lastID int

	// stack holds the resources whose callbacks are running. Below them all is outermost,
	// which is the entry script at first, and later nothing.
	stack              []*resource
	outermost, nothing *resource

	hooks, promiseHooks hookList
	inHook              bool
	ended               []*life // not yet reported to the destroy hooks
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.realm = r
		m.nothing = &resource{object: r.NewObject(), life: new(life)}
		m.outermost = &resource{object: m.nothing.object, life: &life{id: 1}}
		m.lastID = m.outermost.id
	})
}

// Module builds node:async_hooks.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	jsbind.Define(exports, "AsyncLocalStorage", m.storageClass())
	jsbind.Define(exports, "AsyncResource", m.resourceClass())

	ofCurrent := func(name string, read func(*resource) jsbind.Value) {
		r.Method(exports, name, 0, func(jsbind.Call) jsbind.Value {
			m.follow()
			return read(m.current())
		})
	}
	ofCurrent("executionAsyncId", func(current *resource) jsbind.Value { return r.Int(current.id) })
	ofCurrent("triggerAsyncId", func(current *resource) jsbind.Value { return r.Int(current.triggerID) })
	ofCurrent("executionAsyncResource", func(current *resource) jsbind.Value { return current.object })

	var hookClass *jsbind.Object
	r.Method(exports, "createHook", 1, func(c jsbind.Call) jsbind.Value {
		if hookClass == nil {
			hookClass = m.hookClass()
		}
		return r.Construct(hookClass, c.Argument(0))
	})
	return exports
}
