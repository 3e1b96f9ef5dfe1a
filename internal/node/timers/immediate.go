package timers

import (
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// immediate is what setImmediate returns.
type immediate struct {
	work
	queue            *immediateQueue
	context          *jsbind.Context
	unref, destroyed bool
}

// immediateQueue runs the immediates queued before each check phase.
type immediateQueue struct {
	realm *jsbind.Realm
	check *uv.Check
	// awake keeps the loop alive and the poll phase from sleeping.
	awake *uv.Idle

	waiting, batch   []*immediate
	next             int // in batch
	live, referenced int
}

func immediatesOf(r *jsbind.Realm) *immediateQueue {
	return jsbind.Shared(r, func(q *immediateQueue, r *jsbind.Realm) {
		q.realm = r
		q.check, q.awake = r.Loop.NewCheck(q.run), r.Loop.NewIdle(func() {})
		q.awake.Unlist()
		q.check.Unlist()
		q.check.Unref()
	})
}

// SetImmediate runs f in the check phase, in order with the script's immediates.
func SetImmediate(r *jsbind.Realm, f func()) {
	immediatesOf(r).add(nativeAction(f))
}

func (q *immediateQueue) add(a action) *immediate {
	i := &immediate{work: work{action: a}, queue: q, context: q.realm.Capture("immediate")}
	q.realm.NoteWaiting(i.context, true)
	q.waiting = append(q.waiting, i)
	q.live++
	if q.live == 1 {
		q.check.Start()
	}
	q.countReference(+1)
	return i
}

func (q *immediateQueue) countReference(change int) {
	q.referenced += change
	switch q.referenced {
	case 0:
		q.awake.Stop()
	case 1:
		q.awake.Start()
	}
}

func (i *immediate) setRef(ref bool) {
	if !i.destroyed && i.unref == ref {
		i.unref = !ref
		if ref {
			i.queue.countReference(+1)
		} else {
			i.queue.countReference(-1)
		}
	}
}

func (i *immediate) destroy() {
	if !i.destroyed {
		i.setRef(false)
		i.destroyed = true
		i.queue.live--
		i.queue.realm.NoteWaiting(i.context, false)
	}
}

func (i *immediate) clear() {
	i.destroy()
	i.callback = jsbind.Func{}
}

func (q *immediateQueue) run() {
	// Ticks that a handled exception left behind run before the first immediate.
	if q.realm.HasQueuedWork() {
		q.realm.Enter(nil, func() {})
	}
	if q.live == 0 {
		clear(q.waiting)
		q.waiting = q.waiting[:0]
		q.check.Stop()
		return
	}
	// After a handled exception the rest of the batch runs at once, or the next
	// batch if nothing is left of this one.
	for !q.realm.Enter(nil, q.runBatch) {
		continue
	}
}

// skipCleared reports whether the batch has an immediate left to run.
func (q *immediateQueue) skipCleared() bool {
	for q.next < len(q.batch) && q.batch[q.next].destroyed {
		q.batch[q.next] = nil
		q.next++
	}
	return q.next < len(q.batch)
}

func (q *immediateQueue) runBatch() {
	if !q.skipCleared() {
		q.batch, q.waiting, q.next = q.waiting, q.batch[:0], 0
	}
	for q.skipCleared() {
		i := q.batch[q.next]
		i.destroy()
		q.realm.Begin(i.context)
		i.run()
		if q.skipCleared() {
			q.realm.Drain()
		}
	}
}

func (m *module) setImmediate(c jsbind.Call) jsbind.Value {
	i := m.immediates.add(scriptAction(m.realm, c.Argument(0), jsbind.Rest(c, 1)))
	return m.immediateClass.expose(&i.work, i)
}

func (m *module) clearImmediate(c jsbind.Call) jsbind.Value {
	if i := objects.As[immediate](c.Argument(0)); i != nil {
		i.clear()
	}
	return jsbind.Undefined
}

func (m *module) defineImmediate() {
	r, class := m.realm, &m.immediateClass
	class.init(r, "Immediate")
	class.field("_onImmediate", (*immediate).callbackValue, (*immediate).setCallback)
	class.field("_destroyed", func(i *immediate) jsbind.Value { return r.Bool(i.destroyed) }, nil)
	class.method("ref", func(i *immediate) jsbind.Value { i.setRef(true); return nil })
	class.method("unref", func(i *immediate) jsbind.Value { i.setRef(false); return nil })
	class.method("hasRef", func(i *immediate) jsbind.Value { return r.Bool(!i.unref) })
	jsbind.DefineSymbol(class.Prototype, r.WellKnownSymbol("dispose"), r.NewFunction("[Symbol.dispose]", 0, func(c jsbind.Call) jsbind.Value {
		return m.clearImmediate(jsbind.Call{Arguments: []jsbind.Value{c.This}})
	}))
}
