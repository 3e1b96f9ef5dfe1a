package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A Generator is a generator object.
type Generator struct {
	objects.Object
	generatorFrame
	realm *Realm

	delegate  *objects.Iterator // The operand of the yield* that it is in, or nil.
	isRunning bool
}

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

// generatorsOfKind takes the flags of a generator function.
func (r *Realm) generatorsOfKind(kind gojaabi.Flags) *generatorIntrinsics {
	if kind&gojaabi.Async != 0 {
		return r.asyncGeneratorIntrinsics()
	}
	return r.generatorIntrinsics()
}

func (r *Realm) callGenerator(closure *Closure, base int) Value {
	g := &Generator{realm: r}
	return g.Init(&r.Realm, g, g.begin(closure, base))
}

// StepsWith implements [objects.Stepper].
func (g *Generator) StepsWith(next Value) bool {
	return gojaabi.Identical(next, g.realm.generators.next)
}

// Step implements [objects.Stepper].
func (g *Generator) Step() (value Value, done bool) {
	reply := g.serve(nextRequest, gojaabi.Undefined)
	if reply.result != nil {
		return objects.Property(reply.result, "value"), false
	}
	return reply.value, reply.done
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
			g.delegate = nil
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
		why := r.takeSuspension()
		g.wantsResult = why.wantsResult
		if why.delegate == nil {
			return answer{value: why.value}
		}
		g.delegate = why.delegate
		kind, value = nextRequest, gojaabi.Undefined
	}
}

// forward passes a request to the operand of a yield*. If that is then done, it also says how the generator goes on.
func (g *Generator) forward(kind request, value Value) (reply answer, next request) {
	thrown := g.realm.tryDelegate(func() { reply = g.realm.ask(g.delegate, kind, value) })
	switch {
	case thrown != nil:
		return answer{value: thrown, done: true}, throwRequest
	case kind == returnRequest:
		return reply, returnRequest
	}
	return reply, nextRequest
}

// tryDelegate is Try for a call of the operand of a yield*. Those nest in Go, with no frame on the stack to count.
func (r *Realm) tryDelegate(call func()) (thrown Value) {
	if r.delegations == MaxDepth {
		return r.StackOverflow()
	}
	r.delegations++
	thrown = r.Machine.Try(call)
	r.delegations--
	return thrown
}

func (r *Realm) ask(delegate *objects.Iterator, kind request, value Value) answer {
	if inner := objects.As[Generator](delegate.Open.Iterator); inner != nil && kind == nextRequest && inner.StepsWith(delegate.NextMethod) {
		return inner.serve(kind, value)
	}

	stepped := r.callIterator(delegate, kind, value)
	switch {
	case stepped == nil && kind == returnRequest:
		return answer{value: value, done: true}
	case stepped == nil:
		delegate.Close()
		panic(r.noThrowMethod())
	}
	result := r.RequireIteratorResult(stepped)
	if gojaabi.Truthy(objects.Property(result, "done")) {
		return answer{value: objects.Property(result, "value"), done: true}
	}
	return answer{result: result}
}

// callIterator gives nil if the iterator lacks the method, which it may unless that is next.
func (r *Realm) callIterator(iterator *objects.Iterator, kind request, args ...Value) Value {
	method := iterator.NextMethod
	if kind != nextRequest {
		method = objects.Property(iterator.Open.Iterator, string(kind))
		if gojaabi.IsNullish(method) {
			return nil
		}
	}
	return r.CallMethod(method, iterator.Open.Iterator, args...)
}

func (r *Realm) noThrowMethod() *goja.Object {
	return r.NewError(objects.TypeError, "The iterator does not provide a 'throw' method.")
}
