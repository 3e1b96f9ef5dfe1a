package uv

import (
	"syscall"

	"github.com/gonode/gonode/threadpool"
)

// Work is a request to run a blocking function on the thread pool.
type Work struct {
	loop  *Loop
	job   threadpool.Job
	steps workSteps
	err   error
}

// workSteps is implemented by the struct that embeds a Work.
type workSteps interface {
	// perform runs on a worker.
	perform()
	// finish runs on the loop.
	finish()
}

type funcWork struct {
	Work
	work func()
	done func(error)
}

func (w *funcWork) perform() { w.work() }

func (w *funcWork) finish() {
	if w.done != nil {
		w.done(w.err)
	}
}

// QueueWork runs work on the pool and then done, which may be nil, in the poll
// phase. done gets nil, or ECANCELED if Cancel kept work from running. work must
// not touch the loop or its handles.
func (l *Loop) QueueWork(work func(), done func(err error)) *Work {
	w := &funcWork{work: work, done: done}
	l.submit(&w.Work, w, false)
	return &w.Work
}

// QueueSlowWork is QueueWork for work that may block for seconds, such as a name
// look-up. Such work never occupies more than half of the pool.
func (l *Loop) QueueSlowWork(work func(), done func(err error)) *Work {
	w := &funcWork{work: work, done: done}
	l.submit(&w.Work, w, true)
	return &w.Work
}

// PendingWork returns the number of Work requests whose done has yet to run.
func (l *Loop) PendingWork() int { return l.working }

func (l *Loop) submit(w *Work, steps workSteps, slow bool) {
	if l.pool == nil {
		l.pool = threadpool.Shared()
	}
	if l.monitor != nil {
		steps = wrappedSteps{steps, l.monitor.Work()}
	}
	w.loop, w.steps = l, steps
	w.job = threadpool.Job{Task: (*workTask)(w), Slow: slow, Queue: &l.queue}

	l.scheduler.Retain()
	l.working++
	if l.holdWork != nil {
		l.holdWork(w)
		return
	}
	l.submitted = true
	l.pool.Submit(&w.job)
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
	w.steps.finish()
}

// workTask keeps Run out of Work's own methods.
type workTask Work

func (t *workTask) Run() {
	if t.loop.inbox.closed.Load() {
		return
	}
	t.steps.perform()
	t.loop.send(&t.loop.inbox.queued.messages, (*Work)(t))
}
