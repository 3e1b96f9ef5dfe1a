package asynchooks

import (
	"slices"

	"github.com/gonode/gonode/jsbind"
)

// promiseEvents passes the engine's news of promises to createHook's hooks and to v8.promiseHooks.
type promiseEvents struct{ *module }

// promiseResource is attached to a promise that was made while a hook was enabled.
type promiseResource struct{ *resource }

func (m *module) updatePromiseHooks() {
	if len(m.hooks)+len(m.promiseHooks) > 0 {
		m.realm.Engine.Promises.Hooks = promiseEvents{m}
	} else {
		m.realm.Engine.Promises.Hooks = nil
	}
}

func resourceOf(p *jsbind.Promise) *resource {
	if attached := jsbind.OwnStateOf[promiseResource](p.Value()); attached != nil {
		return attached.resource
	}
	return nil
}

func (m promiseEvents) Init(p, parent *jsbind.Promise) {
	parentValue := jsbind.Undefined
	if parent != nil {
		parentValue = parent.Value()
	}
	m.promiseHooks.call(m.realm, initEvent, p.Value(), parentValue)
	if len(m.hooks) == 0 || m.inHook {
		return
	}

	created := m.newResource(p.Value())
	if parent != nil && resourceOf(parent) != nil {
		created.triggerID = resourceOf(parent).id
	}
	jsbind.Attach(p.Value(), &promiseResource{created})
	m.announce(created, "PROMISE")
	m.destroyWhenCollected(created)
}

func (m promiseEvents) Before(p *jsbind.Promise) {
	m.promiseHooks.call(m.realm, beforeEvent, p.Value())
	if scope := resourceOf(p); scope != nil {
		m.push(scope)
	}
}

func (m promiseEvents) After(p *jsbind.Promise) {
	m.promiseHooks.call(m.realm, afterEvent, p.Value())
	if depth := slices.Index(m.stack, resourceOf(p)); depth >= 0 {
		m.unwind(depth)
	}
}

func (m promiseEvents) Settled(p *jsbind.Promise) {
	m.promiseHooks.call(m.realm, settledEvent, p.Value())
	if scope := resourceOf(p); scope != nil {
		m.emit(settledEvent, m.realm.Int(scope.id))
	}
}

// PromiseHooks builds v8.promiseHooks.
func PromiseHooks(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	events := []struct {
		which        event
		name, method string
	}{{initEvent, "init", "onInit"}, {beforeEvent, "before", "onBefore"}, {afterEvent, "after", "onAfter"}, {settledEvent, "settled", "onSettled"}}

	for _, each := range events {
		r.Method(exports, each.method, 1, func(c jsbind.Call) jsbind.Value {
			added := &hook{receiver: jsbind.Undefined}
			added.callbacks[each.which] = m.checkPromiseHook(c.Argument(0), each.name)
			return m.addPromiseHook(added)
		})
	}
	r.Method(exports, "createHook", 0, func(c jsbind.Call) jsbind.Value {
		added := &hook{receiver: jsbind.Undefined}
		for _, each := range events {
			if given := jsbind.Get(c.Argument(0), each.name); jsbind.Truthy(given) {
				added.callbacks[each.which] = m.checkPromiseHook(given, each.name)
			}
		}
		return m.addPromiseHook(added)
	})
	return exports
}

// checkPromiseHook refuses an async function, whose own promise would call it again.
func (m *module) checkPromiseHook(given jsbind.Value, name string) jsbind.Func {
	callback := m.realm.CheckFunc(given, name+"Hook")
	if kind := jsbind.Get(jsbind.Get(given, "constructor"), "name").String(); kind == "AsyncFunction" || kind == "AsyncGeneratorFunction" {
		panic(m.realm.InvalidArgType(name+"Hook", given, "function"))
	}
	return callback
}

// addPromiseHook returns the function that removes the hook.
func (m *module) addPromiseHook(added *hook) jsbind.Value {
	m.promiseHooks = m.promiseHooks.with(added)
	m.updatePromiseHooks()
	return m.realm.NewFunction("stop", 0, func(jsbind.Call) jsbind.Value {
		m.promiseHooks = m.promiseHooks.without(added)
		m.updatePromiseHooks()
		return nil
	})
}
