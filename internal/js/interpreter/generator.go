package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
)

// A Generator is a generator object.
type Generator struct {
	objects.Object
	coroutine
	realm *Realm

	// Driver is what makes an async generator of it, or nil.
	Driver promise.Reaction

	delegate    *objects.Iterator // The operand of the yield* that it is in, or nil.
	returning   Value             // What it will return, once its finally blocks have run.
	wantsResult bool
	isRunning   bool
}

// A request is the name of the method that resumes a generator.
type request string

const (
	nextRequest   request = "next"
	throwRequest  request = "throw"
	returnRequest request = "return"
)

// An answer is what a generator gives for a request.
type answer struct {
	value Value
	done  bool
	// result, if set, is what the operand of a yield* gave, which is passed on as it is.
	result *goja.Object
}

type generatorIntrinsics struct {
	functions, prototype *goja.Object // The prototypes of generator functions and of generators.
	next                 Value
}

var generatorFunction = sampleOf("(function* () {})")

func (r *Realm) generatorIntrinsics() *generatorIntrinsics {
	if r.generators != nil {
		return r.generators
	}
	functions := r.prototypeOfFunctions(generatorFunction, "function*")
	prototype := r.Adopt(objects.Member(functions, "prototype"))
	for _, kind := range [...]request{nextRequest, throwRequest, returnRequest} {
		prototype.Shortcut(string(kind), func(call goja.FunctionCall) Value {
			g := objects.As[Generator](call.This)
			if g == nil {
				return nil
			}
			answer := g.serve(kind, call.Argument(0))
			if answer.result != nil {
				return answer.result
			}
			return r.IteratorResult(answer.value, answer.done)
		})
	}
	r.generators = &generatorIntrinsics{functions, prototype.Value(), prototype.Get(objects.NameKey("next"), nil)}
	return r.generators
}

func (r *Realm) callGenerator(closure *Closure, base int) Value {
	defer r.Machine.PopBarrier(r.Machine.PushBarrier())
	g := &Generator{realm: r}
	g.start(closure, base) // It stops once its parameters are bound.

	prototype, ok := closure.PrototypeProperty().(*goja.Object)
	if !ok {
		prototype = r.generators.prototype
	}
	return g.Init(&r.Realm, g, prototype)
}

func (r *Realm) yield(o *gojaabi.Operation) {
	why := suspension{wantsResult: !o.Is(gojaabi.Discard)}
	if o.N > 0 {
		why.value = r.Machine.Pop()
	}
	if o.Opcode == gojaabi.YieldDelegate {
		why.delegate = r.requireIterator(why.value)
	}
	r.suspend(why)
}

// StepsWith implements [objects.Stepper].
func (g *Generator) StepsWith(next Value) bool {
	return gojaabi.Identical(next, g.realm.generators.next)
}

// Step implements [objects.Stepper].
func (g *Generator) Step() (value Value, done bool) {
	return g.serve(nextRequest, gojaabi.Undefined).unwrap()
}

// Send is the method next or, with throws, throw.
func (g *Generator) Send(value Value, throws bool) (result Value, done bool) {
	kind := nextRequest
	if throws {
		kind = throwRequest
	}
	return g.serve(kind, value).unwrap()
}

// Return is the method return.
func (g *Generator) Return(value Value) (result Value, done bool) {
	return g.serve(returnRequest, value).unwrap()
}

func (a answer) unwrap() (value Value, done bool) {
	if a.result != nil {
		return objects.Property(a.result, "value"), false
	}
	return a.value, a.done
}

func (g *Generator) serve(kind request, value Value) (reply answer) {
	r := g.realm
	switch {
	case g.isRunning:
		panic(r.NewError(objects.TypeError, "Generator is already running"))
	case g.code != nil:
		return g.run(kind, value)
	case kind == throwRequest:
		panic(value)
	case kind == nextRequest:
		value = gojaabi.Undefined
	}
	return answer{value: value, done: true}
}

func (g *Generator) run(kind request, value Value) (reply answer) {
	r := g.realm
	if !r.isCurrent() {
		defer r.takeTurn().resume()
	}
	barrier := r.Machine.PushBarrier()
	g.isRunning, reply.done = true, true
	defer func() {
		r.Machine.PopBarrier(barrier)
		g.isRunning = false
		if reply.done { // By an exception too.
			g.finish()
			g.delegate, g.returning = nil, nil
		}
	}()

	for {
		if g.delegate != nil {
			var forwarded answer
			forwarded, kind = g.forward(kind, value)
			if !forwarded.done {
				return forwarded
			}
			value, g.delegate = forwarded.value, nil
		}

		if outcome := g.advance(kind, value); !gojaabi.Identical(outcome, suspended) {
			return answer{value: outcome, done: true}
		}
		why := r.suspension
		r.suspension, g.wantsResult = suspension{}, why.wantsResult
		if why.delegate == nil {
			return answer{value: why.value}
		}
		g.delegate = why.delegate
		kind, value = nextRequest, gojaabi.Undefined
	}
}

// advance resumes the frame, and returns its outcome.
func (g *Generator) advance(kind request, value Value) Value {
	r, m := g.realm, g.realm.Machine
	barrier := g.reenter()

	var outcome Value
	switch {
	case kind == returnRequest:
		g.returning, outcome = value, stillReturning
	case kind == throwRequest:
		m.Throw(value)
	case g.wantsResult:
		m.Push(value)
	}
	if outcome == nil {
		outcome = r.execute(g.code)
	}

	for gojaabi.Identical(outcome, stillReturning) {
		if g.unwind(barrier) {
			outcome = r.execute(g.code)
		} else {
			outcome = g.returning
		}
	}
	return g.pause(outcome, barrier)
}

// unwind closes the loops that a return leaves, as far as the next block that must run. It reports whether there is one.
func (g *Generator) unwind(barrier gojaabi.Barrier) bool {
	r, m := g.realm, g.realm.Machine
	for {
		outside, inTry := m.NextFinally(barrier)
		for m.Iterations() > outside {
			if thrown := r.Machine.Try(r.takeIteration().Close); thrown != nil {
				m.Throw(thrown)
				return true
			}
		}
		if !inTry {
			m.DropReferences(barrier)
			return false
		}
		if m.EnterFinally(g.code.returningPC()) {
			return true
		}
	}
}

// forward passes a request to the operand of a yield*. If that is then done, it also says how the generator goes on.
func (g *Generator) forward(kind request, value Value) (reply answer, next request) {
	r := g.realm
	r.delegations++
	thrown := r.Machine.Try(func() {
		if r.delegations > MaxDepth {
			panic(r.StackOverflow())
		}
		reply = r.ask(g.delegate, kind, value)
	})
	r.delegations--

	switch {
	case thrown != nil:
		return answer{value: thrown, done: true}, throwRequest
	case kind == returnRequest:
		return reply, returnRequest
	}
	return reply, nextRequest
}

func (r *Realm) ask(delegate *objects.Iterator, kind request, value Value) answer {
	iterator, method := delegate.Open.Iterator, delegate.NextMethod
	if inner := objects.As[Generator](iterator); inner != nil && kind == nextRequest && inner.StepsWith(method) {
		return inner.serve(kind, value)
	}

	if kind != nextRequest {
		method = objects.Property(iterator, string(kind))
	}
	if kind == returnRequest && gojaabi.IsNullish(method) {
		return answer{value: value, done: true}
	}
	if kind == throwRequest && gojaabi.IsNullish(method) {
		delegate.Close()
		panic(r.NewError(objects.TypeError, "The iterator does not provide a 'throw' method"))
	}

	result := r.RequireIteratorResult(r.CallMethod(method, iterator, value))
	if gojaabi.Truthy(objects.Property(result, "done")) {
		return answer{value: objects.Property(result, "value"), done: true}
	}
	return answer{result: result}
}
