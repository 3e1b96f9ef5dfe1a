// Package worker owns node:worker_threads. A Worker is a thread in the same
// process, and messages reach it through channels that belong to no thread.
package worker

import (
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// A module is one thread's part of worker_threads.
type module struct {
	r      *jsbind.Realm
	family *family
	id     int
	// birth is nil on the main thread.
	birth *birth

	dispatcher dispatcher
	mailboxes  map[*mailbox]struct{}
	workers    map[*worker]struct{}
	// environmentData is a Map, made on first use.
	environmentData *jsbind.Object
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.setup(r, &family{broadcasts: map[string]*channel{}}, 0)
	})
}

func (m *module) setup(r *jsbind.Realm, f *family, id int) {
	m.r, m.family, m.id = r, f, id
	m.mailboxes, m.workers = map[*mailbox]struct{}{}, map[*worker]struct{}{}
	f.realms.Store(id, r)
	r.AtEnd(func() {
		for box := range m.mailboxes {
			box.release().close()
		}
	})
}

// Module builds node:worker_threads. Much code loads it just to read isMainThread,
// so the classes wait until they are used.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	jsbind.Define(exports, "isInternalThread", r.Bool(m.birth != nil && m.birth.servesHooks))
	jsbind.Define(exports, "isMainThread", r.Bool(m.birth == nil))
	jsbind.Define(exports, "threadId", r.Int(m.id))
	jsbind.Define(exports, "SHARE_ENV", shareEnv(r))
	if m.birth == nil {
		jsbind.Define(exports, "threadName", r.String(""))
		jsbind.Define(exports, "resourceLimits", r.NewObject())
		jsbind.Define(exports, "parentPort", jsbind.Null)
		jsbind.Define(exports, "workerData", jsbind.Null)
	} else {
		jsbind.Define(exports, "threadName", r.String(m.birth.name))
		jsbind.Define(exports, "resourceLimits", m.birth.limits.value(r))
		r.Lazy(exports, "parentPort", func() jsbind.Value {
			e := m.birth.parentPort
			m.birth.parentPort = nil
			return m.portFor(e)
		})
		jsbind.Define(exports, "workerData", m.birth.workerData)
	}

	r.Lazy(exports, "Worker", m.defineWorker)
	r.Lazy(exports, "locks", m.lockManager)
	r.Lazy(exports, "MessagePort", func() jsbind.Value { return portClassesOf(r).port.Constructor })
	r.Lazy(exports, "MessageChannel", func() jsbind.Value { return portClassesOf(r).script.Get("MessageChannel") })
	r.Lazy(exports, "BroadcastChannel", func() jsbind.Value { return portClassesOf(r).script.Get("BroadcastChannel") })
	r.Method(exports, "receiveMessageOnPort", 1, m.receiveMessageOnPort)
	r.Method(exports, "postMessageToThread", 4, m.postMessageToThread)
	r.Method(exports, "moveMessagePortToContext", 2, m.moveMessagePortToContext)
	m.addEnvironmentData(exports)
	clone.AddMarkers(r, exports)
	return exports
}

func shareEnv(r *jsbind.Realm) jsbind.Value { return r.SymbolFor("nodejs.worker_threads.SHARE_ENV") }

func (m *module) addEnvironmentData(exports *jsbind.Object) {
	r := m.r
	data := func() *jsbind.Object {
		if m.environmentData == nil {
			m.environmentData = r.Construct(r.Intrinsic("Map"))
		}
		return m.environmentData
	}
	r.Method(exports, "getEnvironmentData", 1, func(c jsbind.Call) jsbind.Value { return r.Invoke(data(), "get", c.Argument(0)) })
	r.Method(exports, "setEnvironmentData", 2, func(c jsbind.Call) jsbind.Value {
		if jsbind.IsUndefined(c.Argument(1)) {
			r.Invoke(data(), "delete", c.Argument(0))
		} else {
			r.Invoke(data(), "set", c.Argument(0), c.Argument(1))
		}
		return jsbind.Undefined
	})
}
