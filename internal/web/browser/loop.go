// Package browser owns the event loop of the HTML Standard, run on a uv.Loop: tasks,
// rendering opportunities and idle periods, and the globals that schedule them.
//
// Each turn of the uv.Loop does one of those, so I/O callbacks fall between them as
// tasks of their own.
package browser

import (
	"math"
	"time"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const never time.Duration = math.MaxInt64

type loop struct {
	realm *jsbind.Realm
	// awake and alarm keep the uv.Loop alive, for work that is ready and work that is not.
	awake *uv.Idle
	alarm *uv.Timer

	ready, delayed taskQueue
	// inherited is the key of the async-local state that scheduler.yield continues with.
	inherited *jsbind.Object

	timers timers
	frames frames
	idle   idlePeriods
}

func (l *loop) setup(r *jsbind.Realm) {
	l.realm, l.inherited = r, r.NewObject()
	l.awake, l.alarm = r.Loop.NewIdle(func() {}), r.Loop.NewTimer(l.plan)
	l.awake.Unlist()
	l.alarm.Unlist()
	l.awake.Start() // for the first rendering opportunity

	step := r.Loop.NewPrepare(l.step)
	step.Unref()
	step.Start()
}

func (l *loop) now() time.Duration {
	l.realm.Loop.UpdateTime()
	return l.realm.Loop.Now()
}

// step is one iteration of the standard's processing model.
func (l *loop) step() {
	// An exception in the entry script or an I/O callback skips the checkpoint.
	if l.realm.HasQueuedWork() {
		l.realm.Enter(nil, func() {})
	}
	now := l.now()
	l.promote(now)
	switch {
	case l.frames.due() <= now:
		l.render()
	case l.ready.Len() > 0:
		l.runTask()
	case l.idle.due() <= now:
		l.runIdleCallback(now)
	}
	l.plan()
}

// plan lets the uv.Loop sleep until there is something to do, or end if there never will be.
func (l *loop) plan() {
	now, next := l.now(), min(l.nextDeadline(), l.idle.due())
	l.alarm.Stop()
	if l.ready.Len() > 0 || next <= now {
		l.awake.Start()
		return
	}
	l.awake.Stop()
	if next != never {
		l.alarm.Start(next-now, 0)
	}
}

// nextDeadline is when the next delayed task or frame is due.
func (l *loop) nextDeadline() time.Duration {
	if l.delayed.Len() == 0 {
		return l.frames.due()
	}
	return min(time.Duration(l.delayed.First().Key), l.frames.due())
}

// invoke runs a callback, reports its exception, and performs a microtask checkpoint.
func (l *loop) invoke(context *jsbind.Context, callback func()) {
	r := l.realm
	r.Enter(context, func() {
		if context.Get(l.inherited) != nil {
			r.SetContext(context.With(l.inherited, nil))
		}
		if thrown := r.Try(callback); thrown != nil {
			r.Hooks.Uncaught(r, thrown)
		}
	})
}

// Pending returns the saved context of each callback that the browser's loop has yet
// to run, if the realm has that loop.
func Pending(r *jsbind.Realm) (contexts []*jsbind.Context) {
	l := jsbind.Existing[loop](r)
	if l == nil {
		return nil
	}
	for _, queue := range [][]*task{l.ready.Items(), l.delayed.Items()} {
		for _, t := range queue {
			contexts = append(contexts, t.context)
		}
	}
	for _, list := range []*requestList{&l.frames.requests, &l.idle.requests} {
		for _, request := range list.byID {
			contexts = append(contexts, request.context)
		}
	}
	return contexts
}
