package jsbind

// A Deferred is a promise together with the means to settle it.
type Deferred struct {
	Promise         *Object
	resolve, reject Func
}

// NewDeferred makes a pending promise.
func (r *Realm) NewDeferred() *Deferred {
	d := new(Deferred)
	d.Promise = r.Construct(r.Intrinsic("Promise"), r.VM.ToValue(func(c Call) Value {
		d.resolve, _ = AsFunc(c.Argument(0))
		d.reject, _ = AsFunc(c.Argument(1))
		return Undefined
	}))
	return d
}

// Resolve resolves the promise. A nil value is undefined.
func (d *Deferred) Resolve(value Value) { d.resolve.Call(Undefined, OrUndefined(value)) }

// Reject rejects the promise.
func (d *Deferred) Reject(reason Value) { d.reject.Call(Undefined, reason) }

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
	reaction := func(f func(Value)) Value {
		return r.VM.ToValue(func(c Call) Value {
			f(c.Argument(0))
			return Undefined
		})
	}
	resolve, _ := AsFunc(r.Intrinsic("Promise.resolve"))
	then, _ := AsFunc(r.Intrinsic("Promise.prototype.then"))
	then.Call(resolve.Call(r.Intrinsic("Promise"), value), reaction(fulfilled), reaction(rejected))
}

// IsThenable reports whether v has a then method.
func IsThenable(v Value) bool { return IsFunction(Get(v, "then")) }
