package asynchooks

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A resource is deferred work with an id: an AsyncResource, a promise, a timer and so on.
type resource struct {
	*life
	object    *jsbind.Object
	context   *jsbind.Context
	triggerID int

	// A resource that is queued is over when it has run and does not wait again.
	queued, isIO bool
}

// A life is the part of a resource that outlasts its collection.
type life struct {
	id                 int
	waiting, destroyed bool
}

func (m *module) newResource(object *jsbind.Object) *resource {
	m.lastID++
	return &resource{life: &life{id: m.lastID}, object: object, context: m.realm.CurrentContext(), triggerID: m.current().id}
}

// snapshot makes the resource of a bound function.
func (m *module) snapshot() *resource {
	scope := m.newResource(m.realm.NewObject())
	m.announce(scope, "bound-anonymous-fn")
	m.destroyWhenCollected(scope)
	return scope
}

func (m *module) runIn(scope *resource, fn jsbind.Func, this jsbind.Value, args []jsbind.Value) (result jsbind.Value) {
	m.realm.WithContext(scope.context, func() {
		m.realm.RunResource(m, scope, func() { result = fn.Call(this, args...) })
	})
	return result
}

// bind wraps a function to run in scope. An undefined receiver means the caller's.
func (m *module) bind(scope *resource, function, receiver jsbind.Value) jsbind.Value {
	fn := m.realm.CheckFunc(function, "fn")
	bound := m.realm.NewFunction("bound", int(jsbind.Get(function, "length").ToInteger()), func(c jsbind.Call) jsbind.Value {
		if jsbind.IsUndefined(receiver) {
			return m.runIn(scope, fn, c.This, c.Arguments)
		}
		return m.runIn(scope, fn, receiver, c.Arguments)
	})
	jsbind.Define(bound, "asyncResource", scope.object)
	return bound
}

func (m *module) resourceClass() *jsbind.Object {
	r := m.realm
	class := jsbind.NewClass[resource](r, jsbind.ClassSpec{
		Name: "AsyncResource", Length: 1, Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			name := r.CheckString(c.Argument(0), "type")
			if name == "" && len(m.hooks) > 0 {
				panic(r.TypeError("ERR_ASYNC_TYPE", `Invalid name for async "type": `))
			}
			scope := m.newResource(this)
			trigger := c.Argument(1)
			if !goja.IsNumber(trigger) {
				trigger = jsbind.Get(trigger, "triggerAsyncId")
			}
			if !jsbind.IsUndefined(trigger) {
				scope.triggerID = int(trigger.ToInteger())
				if !goja.IsNumber(trigger) || scope.triggerID < -1 || float64(scope.triggerID) != trigger.ToFloat() {
					panic(r.RangeError("ERR_INVALID_ASYNC_ID", "Invalid triggerAsyncId value: %s", trigger))
				}
			}
			jsbind.Attach(this, scope)
			m.announce(scope, name)
			if !jsbind.Truthy(jsbind.Get(c.Argument(1), "requireManualDestroy")) {
				m.destroyWhenCollected(scope)
			}
		},
	})
	class.Method("runInAsyncScope", 2, func(scope *resource, c jsbind.Call) jsbind.Value {
		return m.runIn(scope, r.CheckFunc(c.Argument(0), "fn"), c.Argument(1), jsbind.Rest(c, 2))
	})
	class.Method("bind", 2, func(scope *resource, c jsbind.Call) jsbind.Value {
		return m.bind(scope, c.Argument(0), c.Argument(1))
	})
	class.Method("emitDestroy", 0, func(scope *resource, c jsbind.Call) jsbind.Value {
		m.destroySoon(scope.life)
		return c.This
	})
	class.Method("asyncId", 0, func(scope *resource, _ jsbind.Call) jsbind.Value { return r.Int(scope.id) })
	class.Method("triggerAsyncId", 0, func(scope *resource, _ jsbind.Call) jsbind.Value { return r.Int(scope.triggerID) })
	r.Method(class.Constructor, "bind", 3, func(c jsbind.Call) jsbind.Value {
		return m.bind(m.snapshot(), c.Argument(0), c.Argument(2))
	})
	return class.Constructor
}
