package interpreter

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/internal/lib/ring"
)

// An AsyncGenerator is an async generator object. It answers its requests in order, and is the
// reaction to whatever it awaits.
type AsyncGenerator struct {
	objects.Object
	generatorFrame
	realm *Realm

	requests ring.Queue[asyncRequest] // The first stays until it is answered.
	delegate *asyncIteration          // The operand of the yield* that it is in, or nil.
	awaiting awaited
	started  bool
	isBusy   bool // With the first request.
}

type asyncRequest struct {
	kind   request
	value  Value
	result *promise.Promise
}

// awaited is what an async generator can be waiting for.
type awaited uint8

const (
	bodyOperand    awaited = iota // That of an await.
	yieldOperand                  // Which will answer the request.
	returnArgument                // That of the return method.
	delegateStep                  // What the operand of a yield* gives for next or throw.
	delegateReturn                // What it gives for return.
	delegateClose                 // The same, when it is closed for want of a throw method.
)

func (r *Realm) callAsyncGenerator(closure *Closure, base int) Value {
	g := &AsyncGenerator{realm: r}
	return g.Init(&r.Realm, g, g.begin(closure, base))
}

// enqueue is the methods next, throw and return.
func (r *Realm) enqueue(receiver Value, kind request, value Value) Value {
	result := r.Promises.New()
	if g := objects.As[AsyncGenerator](receiver); g != nil {
		added := g.requests.Extend()
		added.kind, added.value, added.result = kind, value, result
		g.drain()
	} else {
		result.Reject(r.NewError(objects.TypeError, "%s method called on incompatible receiver %s", kind, objects.Describe(receiver)))
	}
	return result.Value()
}

func (g *AsyncGenerator) drain() {
	for !g.isBusy && g.requests.Len() > 0 {
		g.isBusy = true
		g.serve(g.requests.Front().kind, g.requests.Front().value)
	}
}

func (g *AsyncGenerator) serve(kind request, value Value) {
	if !g.started && kind != nextRequest {
		g.finish()
	}
	g.started = true

	if kind == returnRequest {
		g.await(value, returnArgument)
	} else {
		g.receive(kind, value)
	}
}

// receive passes a request to where the generator is.
func (g *AsyncGenerator) receive(kind request, value Value) {
	switch {
	case g.delegate != nil:
		g.forward(kind, value)
	case g.code != nil:
		g.run(kind, value)
	case kind == nextRequest:
		g.answer(gojaabi.Undefined, true)
	case kind == returnRequest:
		g.answer(value, true)
	default:
		g.fail(value)
	}
}

// run resumes the body, which ends any yield*.
func (g *AsyncGenerator) run(kind request, value Value) {
	r := g.realm
	if !r.isCurrent() {
		defer r.takeTurn().resume()
	}
	outer := r.running
	r.running, g.delegate = g, nil
	var outcome Value
	thrown := r.Machine.Try(func() { outcome = g.advance(kind, value) })
	r.running = outer

	switch {
	case thrown != nil:
		g.finish()
		g.fail(thrown)
	case gojaabi.Identical(outcome, suspended):
		g.follow(r.takeSuspension())
	default:
		g.answer(outcome, true)
	}
}

func (g *AsyncGenerator) follow(why suspension) {
	g.wantsResult = why.wantsResult || why.isAwait
	switch {
	case why.isAwait:
		g.awaiting = bodyOperand
	case why.asyncDelegate != nil:
		g.delegate = why.asyncDelegate
		g.forward(nextRequest, gojaabi.Undefined)
	default:
		g.await(why.value, yieldOperand)
	}
}

// forward passes a request to the operand of a yield*.
func (g *AsyncGenerator) forward(kind request, value Value) {
	r := g.realm
	var step, closing Value
	thrown := r.tryDelegate(func() {
		step = r.askAsync(g.delegate, kind, value)
		if step == nil && kind == throwRequest {
			closing = r.askAsync(g.delegate, returnRequest)
		}
	})

	switch {
	case thrown != nil:
		g.run(throwRequest, thrown)
	case step != nil && kind == returnRequest:
		g.await(step, delegateReturn)
	case step != nil:
		g.await(step, delegateStep)
	case kind == returnRequest:
		g.delegate = nil
		g.await(value, returnArgument)
	case closing != nil:
		g.await(closing, delegateClose)
	default:
		g.run(throwRequest, r.noThrowMethod())
	}
}

// forwarded takes what the operand of a yield* has given.
func (g *AsyncGenerator) forwarded(step Value) {
	var value Value
	var done bool
	thrown := g.realm.Machine.Try(func() {
		result := g.realm.RequireIteratorResult(step)
		done, value = gojaabi.Truthy(objects.Property(result, "done")), objects.Property(result, "value")
	})

	switch {
	case thrown != nil:
		g.run(throwRequest, thrown)
	case !done:
		g.answer(value, false)
	case g.awaiting == delegateReturn:
		g.run(returnRequest, value)
	default:
		g.run(nextRequest, value)
	}
}

func (g *AsyncGenerator) await(value Value, what awaited) {
	g.awaiting = what
	if thrown := g.realm.Machine.Try(func() { g.realm.Promises.Await(value, g) }); thrown != nil {
		g.settled(thrown, true)
	}
}

// React implements [promise.Reaction].
func (g *AsyncGenerator) React(result Value, rejected bool) {
	g.settled(result, rejected)
	g.drain()
}

func (g *AsyncGenerator) settled(result Value, rejected bool) {
	switch what := g.awaiting; {
	case what == returnArgument && rejected:
		g.receive(throwRequest, result)
	case what == returnArgument:
		g.receive(returnRequest, result)
	case rejected:
		g.run(throwRequest, result)
	case what == bodyOperand:
		g.run(nextRequest, result)
	case what == yieldOperand:
		g.answer(result, false)
	case what == delegateClose:
		g.run(throwRequest, g.realm.noThrowMethod())
	default:
		g.forwarded(result)
	}
}

func (g *AsyncGenerator) answer(value Value, done bool) {
	g.requests.Front().result.Resolve(g.realm.IteratorResult(value, done))
	g.requests.Drop()
	g.isBusy = false
}

func (g *AsyncGenerator) fail(reason Value) {
	g.requests.Front().result.Reject(reason)
	g.requests.Drop()
	g.isBusy = false
}
