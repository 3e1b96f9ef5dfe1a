package jsbind

// A Deferred is a promise together with the means to settle it.
type Deferred struct {
	Promise         *Object
	resolve, reject Func
}

// NewDeferred makes a pending promise.
func (r *Realm) NewDeferred() *Deferred {
	maker := Shared(r, (*promiseMaker).setup)
	d := &Deferred{Promise: r.Construct(maker.class, maker.executor...)}
	d.resolve, d.reject = maker.resolve, maker.reject
	maker.resolve, maker.reject = Func{}, Func{}
	return d
}

// promiseMaker has one executor for all promises, because a function is dear to make.
type promiseMaker struct {
	class           *Object
	executor        []Value
	resolve, reject Func
}

func (p *promiseMaker) setup(r *Realm) {
	p.class = r.Intrinsic("Promise")
	p.executor = []Value{r.NewFunction("", 2, func(c Call) Value {
		p.resolve, _ = AsFunc(c.Argument(0))
		p.reject, _ = AsFunc(c.Argument(1))
		return Undefined
	})}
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
