package interpreter

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A coroutine is a call that can be suspended: that of a generator or an async function.
type coroutine struct {
	frame gojaabi.SuspendedFrame
	code  *Code
	scope *gojaabi.Scope // The function's own, or nil.
}

// A suspension is why a frame has halted with the outcome suspended.
type suspension struct {
	isAwait bool // If so, the rest means nothing.

	wantsResult   bool
	value         Value             // The operand of a yield.
	delegate      *objects.Iterator // One of these is set for a yield*.
	asyncDelegate *asyncIteration
}

func (r *Realm) takeSuspension() suspension {
	why := r.suspension
	r.suspension = suspension{}
	return why
}

// suspend halts the machine so that it goes on after the current instruction.
func (r *Realm) suspend(why suspension) {
	r.suspension = why
	r.Machine.Advance()
	r.halt(suspended)
}

// start takes the operands of a call, and runs it as far as it goes. There must be a barrier.
func (c *coroutine) start(closure *Closure, base int) Value {
	m := closure.code.realm.Machine
	barrier := m.Barrier()
	c.code = closure.code
	c.scope = closure.enter(m, base, closure.newTarget)
	return c.pause(c.code.realm.execute(c.code), barrier)
}

// resume goes on with the value of the expression that suspended it, or with an exception. There must be a barrier.
func (c *coroutine) resume(value Value, throws bool) Value {
	r := c.code.realm
	barrier := c.reenter()
	if throws {
		r.Machine.Throw(value)
	} else {
		r.Machine.Push(value)
	}
	return c.pause(r.execute(c.code), barrier)
}

func (c *coroutine) reenter() gojaabi.Barrier {
	r := c.code.realm
	r.checkDepth()
	c.code.warm()
	barrier := r.Machine.Barrier()
	r.Machine.Resume(&c.frame)
	r.Machine.Poll()
	return barrier
}

// pause takes the frame off the stack, and returns the outcome.
func (c *coroutine) pause(outcome Value, barrier gojaabi.Barrier) Value {
	m := c.code.realm.Machine
	if gojaabi.Identical(outcome, suspended) {
		m.Suspend(&c.frame, barrier)
		return outcome
	}
	m.Leave()
	c.finish()
	return outcome
}

// finish lets go of everything.
func (c *coroutine) finish() {
	if c.scope != nil {
		c.code.release(c.scope)
	}
	*c = coroutine{}
}
