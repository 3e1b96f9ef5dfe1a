package asynchooks

import (
	"runtime"
	"slices"
	"weak"

	"github.com/gonode/gonode/jsbind"
)

// resourceTypes names the kinds of deferred work that are followed. The empty kind is all I/O.
var resourceTypes = map[string]string{
	"tick": "TickObject", "microtask": "Microtask", "timer": "Timeout", "immediate": "Immediate", "": ioType,
}

const ioType = "IO"

// follow gives deferred work ids of its own from now on.
func (m *module) follow() { m.realm.FollowLifetimes(m) }

// Create implements [jsbind.Lifetimes].
func (m *module) Create(kind string) jsbind.Resource {
	name, followed := resourceTypes[kind]
	if !followed || m.inHook {
		return nil
	}
	created := m.newResource(m.realm.NewObject())
	created.isIO, created.queued = name == ioType, name != ioType
	m.announce(created, name)
	if created.isIO {
		m.destroyWhenCollected(created)
	}
	return created
}

// Wait implements [jsbind.Lifetimes].
func (m *module) Wait(work jsbind.Resource, waiting bool) {
	scope := work.(*resource)
	scope.queued, scope.waiting = true, waiting
	if !waiting {
		m.destroySoon(scope.life)
	}
}

// Switch implements [jsbind.Lifetimes].
func (m *module) Switch(work jsbind.Resource) {
	m.unwind(0)
	m.outermost = m.nothing
	if work != nil {
		m.push(work.(*resource))
	}
}

// Push implements [jsbind.Lifetimes].
func (m *module) Push(work jsbind.Resource) (depth int) {
	depth = len(m.stack)
	m.push(work.(*resource))
	return depth
}

// Pop implements [jsbind.Lifetimes].
func (m *module) Pop(depth int) { m.unwind(depth) }

func (m *module) current() *resource {
	if len(m.stack) == 0 {
		return m.outermost
	}
	return m.stack[len(m.stack)-1]
}

func (m *module) push(scope *resource) {
	m.stack = append(m.stack, scope)
	m.emit(beforeEvent, m.realm.Int(scope.id))
}

// unwind leaves resources until only depth of them are running.
func (m *module) unwind(depth int) {
	for len(m.stack) > depth {
		scope := m.current()
		m.emit(afterEvent, m.realm.Int(scope.id))
		m.stack = slices.Delete(m.stack, len(m.stack)-1, len(m.stack))
		if scope.isIO {
			scope.waiting = false
		}
		if scope.queued {
			m.destroySoon(scope.life)
		}
	}
}

func (m *module) announce(scope *resource, name string) {
	r := m.realm
	m.emit(initEvent, r.Int(scope.id), r.String(name), r.Int(scope.triggerID), scope.object)
}

// destroySoon reports the end of a resource in a later callback, unless it is waiting again by then.
func (m *module) destroySoon(ended *life) {
	if !m.wants(destroyEvent) {
		return
	}
	m.ended = append(m.ended, ended)
	if len(m.ended) == 1 {
		release := m.realm.Loop.Hold()
		m.realm.Loop.Post(func() {
			release()
			m.reportEnded()
		})
	}
}

// destroyWhenCollected is for a resource that has no other known end.
func (m *module) destroyWhenCollected(scope *resource) {
	if !m.wants(destroyEvent) {
		return
	}
	// A strong pointer would keep the realm, and with it the resource, alive for ever.
	owner := weak.Make(m)
	runtime.AddCleanup(scope, func(collected *life) {
		if m := owner.Value(); m != nil {
			m.realm.Loop.Post(func() { m.destroySoon(collected) })
		}
	}, scope.life)
}

func (m *module) reportEnded() {
	m.realm.Enter(nil, func() {
		ended := m.ended
		m.ended = nil
		for _, each := range ended {
			if !each.waiting && !each.destroyed {
				each.destroyed = true
				m.emit(destroyEvent, m.realm.Int(each.id))
			}
		}
	})
}
