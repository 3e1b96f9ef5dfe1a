// Package asynchooks owns node:async_hooks: AsyncLocalStorage and AsyncResource,
// on jsbind's async context. Lifetime hooks are not supported, so only an
// AsyncResource has an id of its own.
package asynchooks

import "github.com/gonode/gonode/jsbind"

type module struct {
	realm   *jsbind.Realm
	current *resource
	lastID  int
}

// Module builds node:async_hooks.
func Module(r *jsbind.Realm) jsbind.Value {
	m := &module{realm: r, current: &resource{object: r.NewObject(), id: 1}, lastID: 1}
	exports := r.NewObject()
	jsbind.Define(exports, "AsyncLocalStorage", m.storageClass())
	jsbind.Define(exports, "AsyncResource", m.resourceClass())
	r.Method(exports, "executionAsyncId", 0, func(jsbind.Call) jsbind.Value { return r.Int(m.current.id) })
	r.Method(exports, "triggerAsyncId", 0, func(jsbind.Call) jsbind.Value { return r.Int(m.current.triggerID) })
	r.Method(exports, "executionAsyncResource", 0, func(jsbind.Call) jsbind.Value { return m.current.object })
	r.Method(exports, "createHook", 1, func(jsbind.Call) jsbind.Value {
		// Packages create hooks that they may never enable.
		hook := r.NewObject()
		r.Method(hook, "enable", 0, func(jsbind.Call) jsbind.Value { panic(r.Unsupported("async_hooks.createHook")) })
		r.Method(hook, "disable", 0, func(c jsbind.Call) jsbind.Value { return c.This })
		return hook
	})
	return exports
}
