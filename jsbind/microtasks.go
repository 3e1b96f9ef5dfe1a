package jsbind

// microtaskQueue is our side of goja's job queue.
type microtaskQueue struct {
	// batch holds the jobs taken from goja, of which next is the first not yet run.
	batch []func()
	next  int

	// goja carries async context into promise reactions but not into other jobs,
	// such as the call of a thenable. So each job starts in the context that was
	// current when it was queued. A queue longer than its contexts ends in jobs
	// from the current context.
	queuedContexts, batchContexts []*Context
}

// QueueMicrotask runs f in the promise job queue. What it throws is uncaught.
func (r *Realm) QueueMicrotask(f func()) {
	if r.observer != nil {
		f = r.identified(f)
	}
	if r.lifetimes != nil {
		f = r.followed(f)
	}
	*r.jobs = append(*r.jobs, func() { r.Isolate(f) })
}

// QueueMicrotaskCall queues a call of fn.
func (r *Realm) QueueMicrotaskCall(fn Func) {
	hold := r.holds.add(fn)
	r.QueueMicrotask(func() {
		r.holds.remove(hold)
		fn.Call(Undefined)
	})
}

func (r *Realm) identified(f func()) func() {
	cause := r.observer.Defer("microtask")
	return func() {
		r.observer.Identify(cause)
		f()
	}
}

// RunMicrotasks runs promise jobs until none is left.
func (r *Realm) RunMicrotasks() {
	q, queued := &r.microtasks, r.jobs
	for {
		if q.next == len(q.batch) {
			if len(*queued) == 0 {
				return
			}
			if r.context != nil || len(q.queuedContexts) > 0 {
				r.stampQueuedJobs()
			}
			clear(q.batchContexts)
			q.batch, *queued, q.next = *queued, q.batch[:0], 0
			q.batchContexts, q.queuedContexts = q.queuedContexts, q.batchContexts[:0]
		}
		var context *Context
		if q.next < len(q.batchContexts) {
			context = q.batchContexts[q.next]
		}
		r.SetContext(context)
		job := q.batch[q.next]
		q.batch[q.next] = nil
		q.next++
		if r.observer != nil {
			r.observer.Begin(Microtask, nil)
		}
		job()
	}
}

// stampQueuedJobs records the current context for the jobs queued in it.
func (r *Realm) stampQueuedJobs() {
	q := &r.microtasks
	for len(q.queuedContexts) < len(*r.jobs) {
		q.queuedContexts = append(q.queuedContexts, r.context)
	}
}
