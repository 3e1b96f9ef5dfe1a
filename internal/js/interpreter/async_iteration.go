package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
)

// An asyncIteration is the cursor of a `for await` loop, or the operand of an async generator's yield*.
type asyncIteration struct {
	*objects.Iterator
	isSync bool
}

func (r *Realm) requireAsyncIterator(iterable Value) *asyncIteration {
	loop := new(asyncIteration)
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
	return loop
}

// askAsync calls a method of the iterator, and returns what to await. It gives nil if there is no such method.
func (r *Realm) askAsync(loop *asyncIteration, kind request, args ...Value) Value {
	if loop.isSync {
		return r.fromSync(loop.Iterator, kind, args)
	}
	return r.callIterator(loop.Iterator, kind, args...)
}

// fromSync makes a promise of what a method of a synchronous iterator gives, with its value awaited.
func (r *Realm) fromSync(iterator *objects.Iterator, kind request, args []Value) Value {
	outcome := r.Promises.New()
	done := true
	fail := func(reason Value) {
		if !done && kind != returnRequest {
			_ = r.Machine.Try(func() { r.CloseIterator(iterator.Open.Iterator) }) // The rejection came first.
		}
		outcome.Reject(reason)
	}

	if thrown := r.Machine.Try(func() {
		stepped := r.callIterator(iterator, kind, args...)
		switch {
		case stepped == nil && kind == throwRequest:
			r.CloseIterator(iterator.Open.Iterator)
			panic(r.noThrowMethod())
		case stepped == nil:
			outcome.Resolve(r.IteratorResult(goja.FunctionCall{Arguments: args}.Argument(0), true))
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

func (r *Realm) beginForAwait(*gojaabi.Operation) {
	m := r.Machine
	loop := r.requireAsyncIterator(m.Peek(0))
	m.Drop(1)
	m.BeginIteration(loop, nil) // The loop's own code closes it.
}

// AskForNext gives what the innermost `for await` loop awaits before a turn.
func (r *Realm) AskForNext() Value {
	return r.askAsync(r.Machine.Cursor().(*asyncIteration), nextRequest)
}

// BeginTurn takes what that loop has awaited, and reports whether there is another turn.
func (r *Realm) BeginTurn(result Value) bool {
	value, done := r.ReadIteratorResult(result)
	r.Machine.SetLoopValue(value)
	return !done
}

func (r *Realm) awaitedOrJump(o *gojaabi.Operation) {
	if m := r.Machine; r.BeginTurn(m.Pop()) {
		m.Advance()
	} else {
		m.SetPC(o.Target())
	}
}

func (r *Realm) awaitCloseOrJump(o *gojaabi.Operation) {
	if closing := r.askAsync(r.Machine.Cursor().(*asyncIteration), returnRequest); closing != nil {
		r.await(closing)
	} else {
		r.Machine.SetPC(o.Target())
	}
}
