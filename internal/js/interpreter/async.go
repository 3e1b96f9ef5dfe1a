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
	r.suspend(suspension{})
}

// Await runs that instruction for optimised code, which has the operand. It gives the frame's outcome.
func (r *Realm) Await(value Value) Value {
	r.Promises.Await(value, r.running)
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

// An asyncIteration is the cursor of a `for await` loop.
type asyncIteration struct {
	*objects.Iterator
	isSync bool
}

func (r *Realm) beginForAwait(*gojaabi.Operation) {
	m := r.Machine
	iterable := m.Peek(0)
	var loop asyncIteration
	if !gojaabi.IsNullish(iterable) {
		method := r.GetProperty(iterable, objects.SymbolKey(goja.SymAsyncIterator))
		loop.isSync = gojaabi.IsNullish(method)
		if loop.isSync {
			loop.Iterator = r.OpenIterator(iterable, goja.SymIterator)
		} else if objects.IsCallable(method) {
			loop.Iterator = r.IteratorFrom(iterable, method.(*goja.Object), goja.SymAsyncIterator)
		}
	}
	if loop.Iterator == nil {
		panic(r.NewError(objects.TypeError, "%s is not async iterable", r.describeOperand(0, iterable)))
	}
	m.Drop(1)
	m.BeginIteration(&loop, nil) // The loop's own code closes it.
}

func (r *Realm) awaitNext(*gojaabi.Operation) {
	loop := r.Machine.Cursor().(*asyncIteration)
	step := func() Value { return r.CallMethod(loop.NextMethod, loop.Open.Iterator) }
	if loop.isSync {
		r.await(r.fromSync(step, loop.Iterator))
	} else {
		r.await(step())
	}
}

func (r *Realm) awaitedOrJump(o *gojaabi.Operation) {
	m := r.Machine
	value, done := r.ReadIteratorResult(m.Pop())
	if done {
		m.SetPC(o.Target())
		return
	}
	m.SetLoopValue(value)
	m.Advance()
}

func (r *Realm) awaitCloseOrJump(o *gojaabi.Operation) {
	loop := r.Machine.Cursor().(*asyncIteration)
	iterator := loop.Open.Iterator
	if loop.isSync {
		r.await(r.fromSync(func() Value {
			if method := objects.Property(iterator, "return"); !gojaabi.IsNullish(method) {
				return r.CallMethod(method, iterator)
			}
			return nil
		}, nil))
	} else if method := objects.Property(iterator, "return"); gojaabi.IsNullish(method) {
		r.Machine.SetPC(o.Target())
	} else {
		r.await(r.CallMethod(method, iterator))
	}
}

// fromSync makes a promise of what a method of a synchronous iterator gives, with its value awaited.
// step gives nil if there is no such method. toClose, if set, is closed when the value rejects.
func (r *Realm) fromSync(step func() Value, toClose *objects.Iterator) Value {
	outcome := r.Promises.New()
	done := true
	fail := func(reason Value) {
		if toClose != nil && !done {
			_ = r.Machine.Try(toClose.Close) // The rejection came first.
		}
		outcome.Reject(reason)
	}

	if thrown := r.Machine.Try(func() {
		stepped := step()
		if stepped == nil {
			outcome.Fulfil(r.IteratorResult(gojaabi.Undefined, true))
			return
		}
		result := r.RequireIteratorResult(stepped)
		isLast, value := gojaabi.Truthy(objects.Property(result, "done")), objects.Property(result, "value")
		done = isLast
		r.Promises.Await(value, promise.ReactionFunc(func(value Value, rejected bool) {
			if rejected {
				fail(value)
			} else {
				outcome.Resolve(r.IteratorResult(value, done))
			}
		}))
	}); thrown != nil {
		fail(thrown)
	}
	return outcome.Value()
}
