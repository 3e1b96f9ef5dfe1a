package engine

import "github.com/dop251/goja"

// Async generators run on top of goja's plain ones, with the ticks that the specification
// prescribes. The transform package rewrites `await x` as `yield support.await(x)`. This
// file drives them, and async_generator.js has their prototypes, yield* and for await.

// A yieldMeaning says what the yield in progress stands for. Whoever sets it yields at
// once, and the driver takes it before any other code can run.
type yieldMeaning int64

const (
	meansYield yieldMeaning = iota
	meansAwait
	meansForward // A yield for a yield*, which handles the next request itself.
	meansReturn
)

// asyncGenerators is one realm's means of driving them.
type asyncGenerators struct {
	*Realm
	meaning yieldMeaning
	drivers *hidden[*driver]

	resume               map[string]native // A plain generator's next, return and throw.
	promise              *goja.Object
	promiseResolve, then native
}

// A request is a call of next, return or throw.
type request struct {
	kind   string
	value  goja.Value
	result *Promise
}

// A driver answers the requests to one generator, in order.
type driver struct {
	*asyncGenerators
	generator *goja.Object
	requests  []request // The first stays until it is answered.

	started, finished, forwarding bool
	// What the await in progress goes on with, and the reactions that call those.
	onValue, onError func(goja.Value)
	reactions        []goja.Value
}

// asyncGeneratorNatives returns what async_generator.js needs from Go.
func (r *Realm) asyncGeneratorNatives() *goja.Object {
	g, natives := &asyncGenerators{Realm: r, drivers: newHidden[*driver](r), resume: map[string]native{}}, r.vm.NewObject()
	promises := promisePrototype(r.vm)
	g.promise = member(promises, "constructor")
	g.promiseResolve, g.then = callable(g.promise.Get("resolve")), callable(promises.Get("then"))

	r.defineMethod(natives, "signal", 2, func(call goja.FunctionCall) goja.Value {
		g.meaning = yieldMeaning(call.Argument(0).ToInteger())
		return call.Argument(1)
	})
	r.defineMethod(natives, "await", 1, func(call goja.FunctionCall) goja.Value {
		g.meaning = meansAwait
		return call.Argument(0)
	})
	r.defineMethod(natives, "methodsFor", 2, func(call goja.FunctionCall) goja.Value {
		plain, prototype := call.Argument(0).(*goja.Object), call.Argument(1).(*goja.Object)
		for _, kind := range []string{"next", "return", "throw"} {
			g.resume[kind] = callable(plain.Get(kind))
			r.defineMethod(prototype, kind, 1, func(call goja.FunctionCall) goja.Value {
				return g.request(call.This, prototype, request{kind, call.Argument(0), NewPromise(r.vm)})
			})
		}
		return goja.Undefined()
	})
	return natives
}

func (g *asyncGenerators) request(receiver goja.Value, prototype *goja.Object, next request) goja.Value {
	d, known := g.drivers.get(receiver)
	if !known {
		generator, _ := receiver.(*goja.Object)
		if !InheritsFrom(generator, prototype) {
			next.result.Reject(g.newError("TypeError", "%s method called on incompatible receiver", next.kind))
			return next.result.Object()
		}
		d = &driver{asyncGenerators: g, generator: generator}
		g.drivers.set(generator, d)
	}
	if d.requests = append(d.requests, next); len(d.requests) == 1 {
		d.serve()
	}
	return next.result.Object()
}

// serve starts on the oldest request.
func (d *driver) serve() {
	next := d.requests[0]
	d.finished = d.finished || !d.started && next.kind != "next"
	d.started = true
	switch {
	case d.finished && next.kind == "next":
		d.answer(goja.Undefined(), true)
	case d.finished && next.kind == "throw":
		d.fail(next.value)
	case d.finished:
		d.await(next.value, func(value goja.Value) { d.answer(value, true) }, d.fail)
	case d.forwarding:
		d.forwarding = false
		d.run("next", d.newArray([]goja.Value{ASCII(next.kind), next.value}))
	case next.kind == "return":
		d.await(next.value, func(value goja.Value) { d.run("return", value) }, d.throw)
	default:
		d.run(next.kind, next.value)
	}
}

func (d *driver) run(kind string, argument goja.Value) {
	var step *goja.Object
	if exception := d.vm.Try(func() { step = invoke(d.resume[kind], d.generator, argument).(*goja.Object) }); exception != nil {
		d.finished = true
		d.fail(exception.Value())
		return
	}
	value, meaning := property(step, "value"), d.meaning
	d.meaning = meansYield
	switch {
	case isTruthy(property(step, "done")):
		d.finished = true
		d.answer(value, true)
	case meaning == meansAwait:
		d.await(value, func(value goja.Value) { d.run("next", value) }, d.throw)
	case meaning == meansYield:
		d.await(value, func(value goja.Value) { d.answer(value, false) }, d.throw)
	case meaning == meansForward:
		d.forwarding = true
		d.answer(value, false)
	default:
		d.run("return", value)
	}
}

func (d *driver) throw(reason goja.Value) { d.run("throw", reason) }

func (d *driver) await(value goja.Value, onValue, onError func(goja.Value)) {
	if !isObject(value) {
		d.enqueue(func() { onValue(value) })
		return
	}
	d.onValue, d.onError = onValue, onError
	if exception := d.vm.Try(func() {
		if _, thenable := goja.AssertFunction(property(value.(*goja.Object), "then")); thenable {
			invoke(d.then, invoke(d.promiseResolve, d.promise, value), d.awaitReactions()...)
		} else {
			d.enqueue(func() { onValue(value) })
		}
	}); exception != nil {
		onError(exception.Value())
	}
}

// awaitReactions returns the one pair of functions that serves all of a generator's awaits.
func (d *driver) awaitReactions() []goja.Value {
	if d.reactions == nil {
		for _, handler := range []*func(goja.Value){&d.onValue, &d.onError} {
			d.reactions = append(d.reactions, d.function("", 1, func(call goja.FunctionCall) goja.Value {
				(*handler)(call.Argument(0))
				return goja.Undefined()
			}))
		}
	}
	return d.reactions
}

func (d *driver) answer(value goja.Value, done bool) {
	d.requests[0].result.Fulfil(IteratorResult(d.vm, value, done))
	d.advance()
}

func (d *driver) fail(reason goja.Value) {
	d.requests[0].result.Reject(reason)
	d.advance()
}

func (d *driver) advance() {
	d.requests[0] = request{}
	if len(d.requests) == 1 {
		d.requests = d.requests[:0]
		return
	}
	d.requests = d.requests[1:]
	d.serve()
}
