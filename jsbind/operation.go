package jsbind

import (
	"maps"
	"slices"
)

// An Operation is a blocking call such as stat, written once. It checks its
// arguments on the loop and returns the job to do. [Realm.SyncForm],
// [Realm.CallbackForm] and [Realm.PromiseForm] make Node's three functions of it.
type Operation func(c Call) Job

// A Job is one run of an Operation.
type Job struct {
	// Work may run on another goroutine, so it must not touch JavaScript values.
	Work func() error
	// Result runs on the loop after Work has succeeded. It is nil if there is none.
	Result func() Value
	// Turns, if positive, holds a success back until the loop has begun so many more.
	// Programs rely on each of Node's trips to the pool taking a turn.
	Turns uint64
	// Echo is the buffer that a read or write hands back to a callback, after its count.
	Echo Value
	// Releases marks a job that frees a resource, and so is never refused.
	Releases bool
	// Request, if set, is the name under which [Realm.Requests] counts the job while it is on the pool.
	Request string
	// Holds is what the outcome's closure keeps, such as a callback, for the walk over the heap.
	Holds any
	// Start, if set, runs the job in place of [Realm.Submit], which it may call in turn:
	// the job that it is given has no Start. The sync form ignores it.
	Start func(job Job, done Outcome)
}

// Holding returns the job with its Holds set.
func (j Job) Holding(held any) Job {
	j.Holds = held
	return j
}

// An Outcome receives a failure, a result or neither.
type Outcome func(failure, result Value)

// Perform runs a job on the loop, and returns its result or throws.
func (r *Realm) Perform(job Job) Value {
	r.Check(job.Work())
	if job.Result == nil {
		return Undefined
	}
	return OrUndefined(job.Result())
}

// SyncForm makes the function that blocks and returns the result.
func (r *Realm) SyncForm(operation Operation) Native {
	return func(c Call) Value { return r.Perform(operation(c)) }
}

// CallbackForm makes the function that takes an error-first callback, called callbackName
// in errors. That is the last function among the arguments, and the operation sees only
// those before it.
func (r *Realm) CallbackForm(callbackName string, operation Operation) Native {
	return func(c Call) Value {
		for i, argument := range slices.Backward(c.Arguments) {
			if callback, ok := AsFunc(argument); ok {
				c.Arguments = c.Arguments[:i]
				job := operation(c)
				r.Submit(job.Holding(callback), r.CallBack(callback, job.Echo))
				return Undefined
			}
		}
		operation(c) // An earlier bad argument is the one to report.
		panic(r.InvalidArgType(callbackName, Undefined, "function"))
	}
}

// CallBack delivers an outcome to an error-first callback. echo is a job's Echo, or nil.
func (r *Realm) CallBack(callback Func, echo Value) Outcome {
	return func(failure, result Value) {
		switch {
		case failure != nil && echo != nil:
			callback.Call(Undefined, failure, r.Int(0), echo)
		case failure != nil:
			callback.Call(Undefined, failure)
		case echo != nil:
			callback.Call(Undefined, Null, result, echo)
		case result != nil:
			callback.Call(Undefined, Null, result)
		default:
			callback.Call(Undefined, Null)
		}
	}
}

// PromiseForm makes the function that returns a promise. Bad arguments reject it.
func (r *Realm) PromiseForm(operation Operation) Native {
	return func(c Call) Value {
		return r.Async(func(d *Deferred) { r.Submit(operation(c).Holding(d), Settle(d)) })
	}
}

// Settle delivers an outcome to a promise.
func Settle(d *Deferred) Outcome {
	return func(failure, result Value) {
		if failure != nil {
			d.Reject(failure)
		} else {
			d.Resolve(result)
		}
	}
}

// Submit runs a job on the thread pool. Done is entered from the poll phase, in
// the current async context, with a failure, a result or neither. It throws if the realm
// has all the jobs that it may.
func (r *Realm) Submit(job Job, done Outcome) {
	if start := job.Start; start != nil {
		job.Start = nil
		start(job, done)
		return
	}
	if most := r.Host.PoolJobs; most > 0 && r.Loop.PendingWork() >= most && !job.Releases {
		panic(r.Error("EAGAIN", "Too many jobs are waiting for the thread pool"))
	}
	context := r.Context()
	r.NoteWaiting(context, true)
	r.countRequest(job.Request, 1)
	due := r.Loop.Turns() + job.Turns
	hold := r.holds.add(job.Holds)
	var err error
	r.Loop.QueueWork(func() { err = job.Work() }, func(cancelled error) {
		if cancelled != nil {
			err = cancelled
		}
		if err == nil && r.Loop.Turns() < due {
			r.Loop.PostInTurn(due, func() { r.finish(context, job, hold, nil, done) })
		} else {
			r.finish(context, job, hold, err, done)
		}
	})
}

func (r *Realm) finish(context *Context, job Job, hold int, err error, done Outcome) {
	r.holds.remove(hold)
	r.countRequest(job.Request, -1)
	r.Enter(context, func() {
		var failure, result Value
		if err != nil {
			failure = r.ErrorValue(err)
		} else if job.Result != nil {
			failure = r.Try(func() { result = job.Result() })
		}
		done(failure, result)
	})
}

func (r *Realm) countRequest(name string, change int) {
	if name != "" {
		r.requests[name] += change
	}
}

// Requests has the name of each unfinished job that has one.
func (r *Realm) Requests() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(r.requests)) {
		names = append(names, slices.Repeat([]string{name}, r.requests[name])...)
	}
	return names
}
