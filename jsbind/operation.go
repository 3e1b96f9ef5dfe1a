package jsbind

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
	Turns uint64
}

// SyncForm makes the function that blocks and returns the result.
func (r *Realm) SyncForm(operation Operation) Native {
	return func(c Call) Value {
		job := operation(c)
		r.Check(job.Work())
		if job.Result == nil {
			return Undefined
		}
		return job.Result()
	}
}

// CallbackForm makes the function whose last argument is an error-first callback,
// called callbackName in errors. The operation does not see that argument.
func (r *Realm) CallbackForm(callbackName string, operation Operation) Native {
	return func(c Call) Value {
		last := c.Argument(max(len(c.Arguments)-1, 0))
		callback, ok := AsFunc(last)
		if !ok {
			operation(c) // An earlier bad argument is the one to report.
			panic(r.InvalidArgType(callbackName, Undefined, "function"))
		}
		c.Arguments = c.Arguments[:len(c.Arguments)-1]
		r.Submit(operation(c), func(failure, result Value) {
			switch {
			case failure != nil:
				callback.Call(Undefined, failure)
			case result == nil:
				callback.Call(Undefined, Null)
			default:
				callback.Call(Undefined, Null, result)
			}
		})
		return Undefined
	}
}

// PromiseForm makes the function that returns a promise. Bad arguments reject it.
func (r *Realm) PromiseForm(operation Operation) Native {
	return func(c Call) Value {
		return r.Async(func(d *Deferred) {
			r.Submit(operation(c), func(failure, result Value) {
				if failure != nil {
					d.Reject(failure)
				} else {
					d.Resolve(result)
				}
			})
		})
	}
}

// Submit runs a job on the thread pool. Done is entered from the poll phase, in
// the current async context, with a failure, a result or neither.
func (r *Realm) Submit(job Job, done func(failure, result Value)) {
	context := r.Context()
	r.NoteWaiting(context, true)
	due := r.Loop.Turns() + job.Turns
	var err error
	r.Loop.QueueWork(func() { err = job.Work() }, func(cancelled error) {
		if cancelled != nil {
			err = cancelled
		}
		if err == nil && r.Loop.Turns() < due {
			r.Loop.PostInTurn(due, func() { r.finish(context, job, nil, done) })
		} else {
			r.finish(context, job, err, done)
		}
	})
}

func (r *Realm) finish(context *Context, job Job, err error, done func(failure, result Value)) {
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
