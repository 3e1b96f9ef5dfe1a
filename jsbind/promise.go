package jsbind

import "github.com/gonode/gonode/internal/js/engine"

// A Deferred is a promise together with the means to settle it.
type Deferred struct {
	Promise *Object

	realm    *Realm
	settler  *engine.Promise
	resolved bool
}

// NewDeferred makes a pending promise.
func (r *Realm) NewDeferred() *Deferred {
	settler := engine.NewPromise(r.VM)
	return &Deferred{Promise: settler.Object(), realm: r, settler: settler}
}

// Resolve resolves the promise, unless that has been done. A nil value is undefined.
func (d *Deferred) Resolve(value Value) {
	if d.resolved {
		return
	}
	d.resolved = true
	object, ok := value.(*Object)
	if !ok {
		d.settler.Fulfil(OrUndefined(value))
		return
	}
	var then Value
	switch thrown := d.realm.Try(func() { then = d.realm.Lookup(object, "then") }); {
	case thrown != nil:
		d.settler.Reject(thrown)
	case object == d.Promise:
		d.settler.Reject(d.realm.NewError("TypeError", "Chaining cycle detected for promise #<Promise>"))
	case IsFunction(then):
		d.realm.QueueMicrotask(func() { d.follow(object, Func{then.(*Object)}) })
	default:
		d.settler.Fulfil(object)
	}
}

// follow lets a thenable settle the promise.
func (d *Deferred) follow(thenable *Object, then Func) {
	r, next := d.realm, &Deferred{Promise: d.Promise, realm: d.realm, settler: d.settler}
	if thrown := r.Try(func() { then.Call(thenable, r.reaction(next.Resolve), r.reaction(next.Reject)) }); thrown != nil {
		next.Reject(thrown)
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
	resolve, _ := AsFunc(r.Intrinsic("Promise.resolve"))
	then, _ := AsFunc(r.Intrinsic("Promise.prototype.then"))
	then.Call(resolve.Call(r.Intrinsic("Promise"), value), r.reaction(fulfilled), r.reaction(rejected))
}

func (r *Realm) reaction(f func(Value)) Value {
	return r.VM.ToValue(func(c Call) Value {
		f(c.Argument(0))
		return Undefined
	})
}

// IsThenable reports whether v has a then method.
func IsThenable(v Value) bool { return IsFunction(Get(v, "then")) }
