package asynchooks

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// resource is an AsyncResource: a saved async context with an id.
type resource struct {
	object        *jsbind.Object
	context       *jsbind.Context
	id, triggerID int
}

func (m *module) newResource() *resource {
	m.lastID++
	return &resource{object: m.current.object, context: m.realm.Context(), id: m.lastID, triggerID: m.current.id}
}

func (m *module) runIn(scope *resource, fn jsbind.Func, this jsbind.Value, args []jsbind.Value) (result jsbind.Value) {
	defer func(outer *resource) { m.current = outer }(m.current)
	m.current = scope
	m.realm.WithContext(scope.context, func() { result = fn.Call(this, args...) })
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
			r.CheckString(c.Argument(0), "type")
			scope := m.newResource()
			scope.object = this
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
		},
	})
	class.Method("runInAsyncScope", 2, func(scope *resource, c jsbind.Call) jsbind.Value {
		return m.runIn(scope, r.CheckFunc(c.Argument(0), "fn"), c.Argument(1), jsbind.Rest(c, 2))
	})
	class.Method("bind", 2, func(scope *resource, c jsbind.Call) jsbind.Value {
		return m.bind(scope, c.Argument(0), c.Argument(1))
	})
	class.Method("emitDestroy", 0, func(_ *resource, c jsbind.Call) jsbind.Value { return c.This })
	class.Method("asyncId", 0, func(scope *resource, _ jsbind.Call) jsbind.Value { return r.Int(scope.id) })
	class.Method("triggerAsyncId", 0, func(scope *resource, _ jsbind.Call) jsbind.Value { return r.Int(scope.triggerID) })
	r.Method(class.Constructor, "bind", 3, func(c jsbind.Call) jsbind.Value {
		return m.bind(m.newResource(), c.Argument(0), c.Argument(2))
	})
	return class.Constructor
}
