package jsbind

import "github.com/gonode/gonode/internal/js/promise"

// A Promise is settled directly, and takes no value for a thenable unless it is resolved.
type Promise = promise.Promise

// NewPromise makes a pending promise. It is a native one even if a script has replaced the global.
func (r *Realm) NewPromise() *Promise { return r.Engine.Promises.New() }

// A Deferred is a promise together with the means to settle it, of which only the first use counts.
type Deferred struct {
	Promise *Object

	settler  *Promise
	resolved bool
}

// NewDeferred makes a pending promise.
func (r *Realm) NewDeferred() *Deferred {
	settler := r.NewPromise()
	return &Deferred{Promise: settler.Value(), settler: settler}
}

// Resolve resolves the promise, unless that has been done. A nil value is undefined.
func (d *Deferred) Resolve(value Value) {
	if !d.resolved {
		d.resolved = true
		d.settler.Resolve(OrUndefined(value))
	}
}

// Reject rejects the promise, unless it has been resolved.
func (d *Deferred) Reject(reason Value) {
	if !d.resolved {
		d.resolved = true
		d.settler.Reject(OrUndefined(reason))
	}
}

// Async runs start with a new promise, which it returns. As in an async
// function, what start throws rejects the promise.
func (r *Realm) Async(start func(d *Deferred)) *Object {
	d := r.NewDeferred()
	if thrown := r.Try(func() { start(d) }); thrown != nil {
		d.Reject(thrown)
	}
	return d.Promise
}

// Await calls one of the two functions, as a microtask, when value settles.
func (r *Realm) Await(value Value, fulfilled, rejected func(Value)) {
	r.Engine.Promises.Await(OrUndefined(value), promise.ReactionFunc(func(result Value, isRejected bool) {
		react := fulfilled
		if isRejected {
			react = rejected
		}
		if thrown := r.Try(func() { react(result) }); thrown != nil {
			r.NewPromise().Reject(thrown) // As the promise that `then` returns would be.
		}
	}))
}

// IsThenable reports whether v has a then method.
func IsThenable(v Value) bool { return IsFunction(Get(v, "then")) }
