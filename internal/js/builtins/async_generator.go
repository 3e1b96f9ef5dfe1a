package builtins

import (
	_ "embed"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
)

// Async generators run on top of plain ones, with the ticks that the specification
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
}

// A request is a call of next, return or throw.
type request struct {
	kind   string
	value  goja.Value
	result *promise.Promise
}

// A driver answers the requests to one generator, in order.
type driver struct {
	*asyncGenerators
	generator *interpreter.Generator
	requests  []request // The first stays until it is answered.

	started, finished, forwarding bool
	// onValue is what the await in progress goes on with.
	onValue func(*driver, goja.Value)
}

var (
	//go:embed async_generator.js
	asyncGeneratorSource  string
	asyncGeneratorProgram = embedded("async_generator", &asyncGeneratorSource, "support", "native")
)

// AddAsyncGeneratorSupport gives an object the functions that transformed code calls.
func (r *Realm) AddAsyncGeneratorSupport(support *goja.Object) {
	g, natives := &asyncGenerators{Realm: r}, r.NewObject()
	natives.Method("signal", 2, func(call Call) goja.Value {
		g.meaning = yieldMeaning(call.Argument(0).ToInteger())
		return call.Argument(1)
	})
	natives.Method("await", 1, func(call Call) goja.Value {
		g.meaning = meansAwait
		return call.Argument(0)
	})
	natives.Method("addMethods", 1, func(call Call) goja.Value {
		prototype := call.Argument(0).(*goja.Object)
		for _, kind := range []string{"next", "return", "throw"} {
			objects.Of(prototype).Method(kind, 1, func(call Call) goja.Value {
				return g.request(call.This, prototype, request{kind, call.Argument(0), r.Promises.New()})
			})
		}
		return goja.Undefined()
	})
	r.runEmbedded(asyncGeneratorProgram, support, natives.Value())
}

func (g *asyncGenerators) request(receiver goja.Value, prototype *goja.Object, next request) goja.Value {
	generator := objects.As[interpreter.Generator](receiver)
	if generator == nil || generator.Driver == nil && !objects.InheritsFrom(generator.Value(), prototype) {
		next.result.Reject(g.NewError(objects.TypeError, "%s method called on incompatible receiver %s", next.kind, objects.Describe(receiver)))
		return next.result.Value()
	}
	if generator.Driver == nil {
		generator.Driver = &driver{asyncGenerators: g, generator: generator}
	}

	d := generator.Driver.(*driver)
	d.requests = append(d.requests, next)
	if len(d.requests) == 1 {
		d.serve()
	}
	return next.result.Value()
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
		d.await(next.value, (*driver).answerLast)
	case d.forwarding:
		d.forwarding = false
		d.send(d.ArrayFrom(gojaabi.ASCII(next.kind), next.value))
	case next.kind == "return":
		d.await(next.value, (*driver).sendReturn)
	default:
		d.run(next.kind, next.value)
	}
}

func (d *driver) send(value goja.Value)       { d.run("next", value) }
func (d *driver) sendReturn(value goja.Value) { d.run("return", value) }

func (d *driver) run(kind string, argument goja.Value) {
	var value goja.Value
	if thrown := d.Machine.Try(func() {
		if kind == "return" {
			value, d.finished = d.generator.Return(argument)
		} else {
			value, d.finished = d.generator.Send(argument, kind == "throw")
		}
	}); thrown != nil {
		d.finished = true
		d.fail(thrown)
		return
	}

	meaning := d.meaning
	d.meaning = meansYield
	switch {
	case d.finished:
		d.answerLast(value)
	case meaning == meansAwait:
		d.await(value, (*driver).send)
	case meaning == meansYield:
		d.await(value, (*driver).answerNext)
	case meaning == meansForward:
		d.forwarding = true
		d.answerNext(value)
	default:
		d.sendReturn(value)
	}
}

func (d *driver) await(value goja.Value, onValue func(*driver, goja.Value)) {
	d.onValue = onValue
	if thrown := d.Machine.Try(func() { d.Promises.Await(value, d) }); thrown != nil {
		d.React(thrown, true)
	}
}

// React implements [promise.Reaction].
func (d *driver) React(result goja.Value, rejected bool) {
	switch {
	case !rejected:
		d.onValue(d, result)
	case d.finished:
		d.fail(result)
	default:
		d.run("throw", result)
	}
}

func (d *driver) answerNext(value goja.Value) { d.answer(value, false) }
func (d *driver) answerLast(value goja.Value) { d.answer(value, true) }

func (d *driver) answer(value goja.Value, done bool) {
	d.requests[0].result.Resolve(d.IteratorResult(value, done))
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
