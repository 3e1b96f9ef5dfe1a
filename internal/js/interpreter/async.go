package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
)

// An asyncCall is a call of an async function. It is the reaction to whatever it awaits.
type asyncCall struct {
	coroutine
	result *promise.Promise
}

var asyncFunction = sampleOf("(async function () {})")

func (r *Realm) asyncFunctionPrototype() *goja.Object {
	if r.asyncFunctions == nil {
		r.asyncFunctions = r.prototypeOfFunctions(asyncFunction, "async function")
	}
	return r.asyncFunctions
}

func (r *Realm) callAsync(closure *Closure, base int) Value {
	call, outer := &asyncCall{result: r.Promises.New()}, r.running
	r.running = call
	var outcome Value
	thrown := r.Machine.Try(func() { outcome = call.start(closure, base) })
	r.running = outer
	call.settle(outcome, thrown)
	r.Machine.Truncate(base)
	return call.result.Value()
}

// FinishAsync runs the rest of a generator as an async function, and returns its promise. That is for
// a module's body, whose last yield comes before its first await and must have a result.
func (r *Realm) FinishAsync(generator *goja.Object) *goja.Object {
	g := objects.As[Generator](generator)
	call, resumed := &asyncCall{g.coroutine, r.Promises.New()}, r.resumed
	g.coroutine = coroutine{}
	call.React(gojaabi.Undefined, false)
	r.resumed = resumed
	return call.result.Value()
}

// React implements [promise.Reaction].
func (a *asyncCall) React(result Value, rejected bool) {
	r := a.code.realm
	if !r.isCurrent() {
		defer r.takeTurn().resume()
	}
	outer := r.running
	r.running, r.resumed = a, a
	var outcome Value
	thrown := r.Machine.Try(func() { outcome = a.resume(result, rejected) })
	r.running = outer
	a.settle(outcome, thrown)
	r.resumed = nil
}

// settle follows each run of the frame.
func (a *asyncCall) settle(outcome, thrown Value) {
	switch {
	case thrown != nil:
		a.finish()
		a.result.Reject(thrown)
	case !gojaabi.Identical(outcome, suspended):
		a.result.Resolve(outcome)
	}
}

func (r *Realm) await(value Value) {
	r.Promises.Await(value, r.running)
	r.suspend(suspension{isAwait: true})
}

// Await runs that instruction for optimised code, which has the operand. It gives the frame's outcome.
func (r *Realm) Await(value Value) Value {
	r.Promises.Await(value, r.running)
	r.suspension.isAwait = true
	r.Machine.Advance()
	return suspended
}

// AppendAwaiting adds to a stack the async functions that wait for the running one, innermost first.
func (r *Realm) AppendAwaiting(frames []goja.StackFrame, limit int) []goja.StackFrame {
	for call := r.resumed; call != nil && len(frames) < limit; {
		call, _ = call.result.Waiter().(*asyncCall)
		if call != nil && call.code != nil {
			frames = append(frames, call.frame.StackFrame())
		}
	}
	return frames
}
