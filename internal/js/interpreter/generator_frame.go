package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A generatorFrame is the coroutine of either kind of generator. It can also be made to return.
type generatorFrame struct {
	coroutine
	returning   Value // What it will return, once its loops have closed and its finally blocks have run.
	wantsResult bool
	closesLoop  bool // It awaits the end of a `for await` loop that a return leaves.
}

// A request is the name of the method that resumes a generator.
type request string

const (
	nextRequest   request = "next"
	throwRequest  request = "throw"
	returnRequest request = "return"
)

// begin takes the operands of a call and binds its parameters. It returns the generator's prototype.
func (g *generatorFrame) begin(closure *Closure, base int) *goja.Object {
	r := closure.code.realm
	defer r.Machine.PopBarrier(r.Machine.PushBarrier())
	g.start(closure, base)

	if prototype, ok := closure.PrototypeProperty().(*goja.Object); ok {
		return prototype
	}
	return r.generatorsOfKind(closure.Kind()).prototype
}

func (r *Realm) yield(o *gojaabi.Operation) {
	why := suspension{wantsResult: !o.Is(gojaabi.Discard)}
	if o.N > 0 {
		why.value = r.Machine.Pop()
	}
	switch {
	case o.Opcode != gojaabi.YieldDelegate:
	case runningCode(r.Machine).kind&gojaabi.Async != 0:
		why.asyncDelegate = r.requireAsyncIterator(why.value)
	default:
		why.delegate = r.requireIterator(why.value)
	}
	r.suspend(why)
}

// advance resumes the frame, and returns its outcome. There must be a barrier.
func (g *generatorFrame) advance(kind request, value Value) Value {
	r := g.code.realm
	barrier, closedLoop := g.reenter(), g.closesLoop
	g.closesLoop = false

	var outcome Value
	switch {
	case kind == returnRequest:
		g.returning, outcome = value, stillReturning
	case kind == throwRequest:
		r.Machine.Throw(value)
	case closedLoop && r.passes(func() { r.RequireIteratorResult(value) }):
		outcome = stillReturning
	case !closedLoop && g.wantsResult:
		r.Machine.Push(value)
	}
	if outcome == nil {
		outcome = r.execute(g.code)
	}
	for gojaabi.Identical(outcome, stillReturning) {
		outcome = g.unwind(barrier)
	}
	return g.pause(outcome, barrier)
}

// unwind closes the loops that a return leaves, and runs the next block that it must. It returns the outcome.
func (g *generatorFrame) unwind(barrier gojaabi.Barrier) Value {
	r, m := g.code.realm, g.code.realm.Machine
	for {
		outside, inTry := m.NextFinally(barrier)
		for m.Iterations() > outside {
			if left := r.takeIteration(); !r.passes(func() { g.closeLoop(left) }) {
				return r.execute(g.code)
			}
			if g.closesLoop {
				r.suspension = suspension{isAwait: true}
				return suspended
			}
		}
		if !inTry {
			m.DropReferences(barrier)
			return g.returning
		}
		if m.EnterFinally(g.code.returningPC()) {
			return r.execute(g.code)
		}
	}
}

func (g *generatorFrame) closeLoop(left closer) {
	r := g.code.realm
	if loop, isAsync := left.(*asyncIteration); !isAsync {
		left.Close()
	} else if closing := r.askAsync(loop, returnRequest); closing != nil {
		r.Promises.Await(closing, r.running)
		g.closesLoop = true
	}
}

// passes reports whether work throws nothing. If it does, the frame is moved to its handler.
func (r *Realm) passes(work func()) bool {
	thrown := r.Machine.Try(work)
	if thrown != nil {
		r.Machine.Throw(thrown)
	}
	return thrown == nil
}

// finish lets go of everything.
func (g *generatorFrame) finish() {
	g.coroutine.finish()
	g.returning = nil
}
