package uv

import (
	"syscall"

	"github.com/gonode/gonode/threadpool"
)

// Work is a request to run a blocking function on the thread pool.
type Work struct {
	loop *Loop
	job  threadpool.Job
	work func()
	done func(error)
	err  error
}

// QueueWork runs work on the pool and then done, which may be nil, in the poll
// phase. done gets nil, or ECANCELED if Cancel kept work from running. work must
// not touch the loop or its handles.
func (l *Loop) QueueWork(work func(), done func(err error)) *Work {
	return l.queueWork(work, done, false)
}

// QueueSlowWork is QueueWork for work that may block for seconds, such as a name
// look-up. Such work never occupies more than half of the pool.
func (l *Loop) QueueSlowWork(work func(), done func(err error)) *Work {
	return l.queueWork(work, done, true)
}

// PendingWork returns the number of Work requests whose done has yet to run.
func (l *Loop) PendingWork() int { return l.working }

func (l *Loop) queueWork(work func(), done func(error), slow bool) *Work {
	if l.pool == nil {
		l.pool = threadpool.Shared()
	}
	w := &Work{loop: l, work: work, done: done}
	w.job = threadpool.Job{Task: (*workTask)(w), Slow: slow}

	l.scheduler.Retain()
	l.working++
	l.submitted = true
	l.pool.Submit(&w.job)
	return w
}

// Cancel withdraws the work if it has not started, and reports whether it did so.
func (w *Work) Cancel() bool {
	if !w.loop.pool.Cancel(&w.job) {
		return false
	}
	w.err = newError("work", syscall.ECANCELED)
	w.loop.send(&w.loop.inbox.queued.messages, w)
	return true
}

func (w *Work) deliver() {
	w.loop.working--
	w.loop.scheduler.Release()
	if w.done != nil {
		w.done(w.err)
	}
}

// workTask keeps Run out of Work's own methods.
type workTask Work

func (t *workTask) Run() {
	if t.loop.inbox.closed.Load() {
		return
	}
	t.work()
	t.loop.send(&t.loop.inbox.queued.messages, (*Work)(t))
}
