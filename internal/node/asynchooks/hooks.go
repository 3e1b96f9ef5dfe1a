package asynchooks

import (
	"slices"

	"github.com/gonode/gonode/jsbind"
)

type event int

const (
	initEvent event = iota
	beforeEvent
	afterEvent
	destroyEvent
	settledEvent
	eventCount
)

// A hook has a callback for each event that it wants.
type hook struct {
	receiver  jsbind.Value
	callbacks [eventCount]jsbind.Func
}

// A hookList is never changed in place, since a callback may enable or disable a hook.
type hookList []*hook

func (list hookList) with(added *hook) hookList {
	if slices.Contains(list, added) {
		return list
	}
	return append(slices.Clip(list), added)
}

func (list hookList) without(removed *hook) hookList {
	return slices.DeleteFunc(slices.Clone(list), func(other *hook) bool { return other == removed })
}

func (list hookList) call(r *jsbind.Realm, which event, args ...jsbind.Value) {
	for _, each := range list {
		if callback := each.callbacks[which]; callback.Valid() {
			r.Isolate(func() { callback.Call(each.receiver, args...) })
		}
	}
}

func (m *module) wants(which event) bool {
	return slices.ContainsFunc(m.hooks, func(each *hook) bool { return each.callbacks[which].Valid() })
}

// emit calls the enabled hooks. Work that they defer is not reported, so they may log.
func (m *module) emit(which event, args ...jsbind.Value) {
	if len(m.hooks) == 0 {
		return
	}
	defer func(outer bool) { m.inHook = outer }(m.inHook)
	m.inHook = true
	m.hooks.call(m.realm, which, args...)
}

func (m *module) hookClass() *jsbind.Object {
	r := m.realm
	class := jsbind.NewClass[hook](r, jsbind.ClassSpec{
		Name: "AsyncHook", Length: 1, Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			created, callbacks := &hook{receiver: this}, c.Argument(0).ToObject(r.VM)
			for which, name := range [eventCount]string{"init", "before", "after", "destroy", "promiseResolve"} {
				given := jsbind.Get(callbacks, name)
				if !jsbind.IsUndefined(given) && !jsbind.IsFunction(given) {
					panic(r.TypeError("ERR_ASYNC_CALLBACK", "hook.%s must be a function", name))
				}
				created.callbacks[which], _ = jsbind.AsFunc(given)
			}
			jsbind.Attach(this, created)
		},
	})
	class.Method("enable", 0, func(h *hook, c jsbind.Call) jsbind.Value {
		m.hooks = m.hooks.with(h)
		m.follow()
		m.updatePromiseHooks()
		return c.This
	})
	class.Method("disable", 0, func(h *hook, c jsbind.Call) jsbind.Value {
		m.hooks = m.hooks.without(h)
		m.updatePromiseHooks()
		return c.This
	})
	return class.Constructor
}
