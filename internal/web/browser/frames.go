package browser

import (
	"time"

	"github.com/gonode/gonode/jsbind"
)

const (
	frameInterval = time.Second / 60
	maxIdlePeriod = 50 * time.Millisecond
)

// A request is a callback that waits for a frame or an idle period.
type request struct {
	callback jsbind.Func
	context  *jsbind.Context
	timeout  *task // of an idle callback, if it has one
}

// A requestList numbers its requests from 1, which is also their order.
type requestList struct {
	byID map[int]*request
	// taken is the last number that next has passed.
	taken, lastID int
}

func (l *loop) request(list *requestList, kind string, callback jsbind.Value) (id int) {
	r := l.realm
	added := &request{callback: r.CheckFunc(callback, "callback"), context: r.Capture(kind)}
	if list.byID == nil {
		list.byID = map[int]*request{}
	}
	list.lastID++
	list.byID[list.lastID] = added
	r.NoteWaiting(added.context, true)
	l.awake.Start()
	return list.lastID
}

func (l *loop) withdraw(list *requestList, id int) {
	if found := list.byID[id]; found != nil {
		delete(list.byID, id)
		l.cancel(found.timeout)
		l.realm.NoteWaiting(found.context, false)
		l.awake.Start()
	}
}

// next takes the oldest request whose number is at most limit, or returns nil.
func (l *loop) next(list *requestList, limit int) *request {
	for list.taken < limit {
		list.taken++
		if found := list.byID[list.taken]; found != nil {
			l.withdraw(list, list.taken)
			return found
		}
	}
	return nil
}

// frames are the rendering opportunities. The first follows the entry script.
type frames struct {
	requests     requestList
	started      bool
	origin, next time.Duration
}

func (f *frames) due() time.Duration {
	if f.started && len(f.requests.byID) == 0 {
		return never
	}
	return f.next
}

func (f *frames) skipPast(now time.Duration) {
	f.next = now + frameInterval - (now-f.origin)%frameInterval
}

func (l *loop) requestAnimationFrame(c jsbind.Call) jsbind.Value {
	if l.frames.due() == never {
		l.frames.skipPast(l.now())
	}
	return l.realm.Int(l.request(&l.frames.requests, "frame", c.Argument(0)))
}

// render runs the callbacks that were requested before it began.
func (l *loop) render() {
	r, f := l.realm, &l.frames
	if !f.started {
		f.started, f.origin = true, l.now()
	}
	timestamp, limit := r.Number(milliseconds(r.Uptime())), f.requests.lastID
	for next := l.next(&f.requests, limit); next != nil; next = l.next(&f.requests, limit) {
		l.invoke(next.context, func() { next.callback.Call(jsbind.Undefined, timestamp) })
	}
	f.skipPast(l.now())
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// idlePeriods are the stretches with no task to run. A callback that is requested in
// one waits for the next.
type idlePeriods struct {
	requests requestList
	// limit is the last request of the current period, which lasts until end.
	limit int
	end   time.Duration
}

func (p *idlePeriods) due() time.Duration {
	switch {
	case len(p.requests.byID) == 0:
		return never
	case p.requests.taken < p.limit:
		return 0
	}
	return p.end
}

func (l *loop) requestIdleCallback(c jsbind.Call) jsbind.Value {
	timeout := long(jsbind.Get(c.Argument(1), "timeout"))
	id := l.request(&l.idle.requests, "idle", c.Argument(0))
	if added := l.idle.requests.byID[id]; timeout > 0 {
		added.timeout = &task{context: l.realm.Capture("idle timeout"), priority: normalPriority, run: func() {
			l.withdraw(&l.idle.requests, id)
			added.callback.Call(jsbind.Undefined, l.idleDeadline(0, true))
		}}
		l.queue(added.timeout, time.Duration(timeout)*time.Millisecond)
	}
	return l.realm.Int(id)
}

func (l *loop) runIdleCallback(now time.Duration) {
	p := &l.idle
	if now >= p.end {
		p.limit, p.end = p.requests.lastID, min(now+maxIdlePeriod, l.nextDeadline())
	}
	if next := l.next(&p.requests, p.limit); next != nil {
		l.invoke(next.context, func() { next.callback.Call(jsbind.Undefined, l.idleDeadline(p.end, false)) })
	}
}

func (l *loop) idleDeadline(end time.Duration, didTimeout bool) jsbind.Value {
	r := l.realm
	deadline := r.NewObject()
	jsbind.DefineConstant(deadline, "didTimeout", r.Bool(didTimeout))
	r.Method(deadline, "timeRemaining", 0, func(jsbind.Call) jsbind.Value {
		return r.Number(milliseconds(max(min(end, l.nextDeadline())-r.Uptime(), 0)))
	})
	return deadline
}
