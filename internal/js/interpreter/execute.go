package interpreter

import (
	"runtime"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Each frame is run by one call of execute, or of its optimised code. That ends when an
// instruction halts the machine and leaves an outcome: the function's result, or one of these.
// A nil outcome asks to go on in optimised code.
var (
	suspended      Value = new(signal)
	stillReturning Value = new(signal)
)

// A signal is never seen by a script.
type signal struct{ Value }

// halt ends the run of the current frame.
func (r *Realm) halt(outcome Value) {
	r.outcome = outcome
	r.Machine.Halt()
}

func (r *Realm) takeOutcome() Value {
	outcome := r.outcome
	r.outcome = nil
	return outcome
}

// Step runs the instruction at the machine's position, whose operands must be on top of the
// stack. If that ends the run of the frame, it returns what the run must.
func (r *Realm) Step() Value {
	if r.Machine.Step() {
		return r.takeOutcome()
	}
	return nil
}

// executeFrame runs the current frame behind a barrier.
func (r *Realm) executeFrame(code *Code) Value {
	defer r.Machine.PopBarrier(r.Machine.PushBarrier())
	return r.execute(code)
}

// execute needs a barrier under the frame's try statements.
func (r *Realm) execute(code *Code) Value {
	if !code.hasTry {
		return r.proceed(code)
	}
	for {
		outcome, thrown := r.attempt(code)
		if outcome != nil {
			return outcome
		}
		if thrown != nil {
			r.Machine.Throw(thrown)
		}
	}
}

func (r *Realm) attempt(code *Code) (outcome Value, thrown any) {
	defer func() {
		// A bug is thrown again from here, where the stack still shows its place. Doing so
		// for exceptions would make unwinding quadratic.
		thrown = recover()
		if isBug(thrown) {
			r.Machine.Throw(thrown)
			thrown = nil
		}
	}()
	return r.proceed(code), nil
}

func isBug(thrown any) bool {
	_, isRuntimeError := thrown.(runtime.Error)
	return isRuntimeError
}

func (r *Realm) proceed(code *Code) (outcome Value) {
	for outcome == nil {
		if code.optimized != nil {
			outcome = code.optimized.Resume(r.Machine)
		}
		if outcome == nil {
			r.Machine.Interpret()
			outcome = r.takeOutcome()
		}
	}
	return outcome
}

// A loopJump stands for a jump back to the top of a loop.
type loopJump struct{ gojaabi.Instruction }

func (j *loopJump) Exec(m *Machine) {
	from := m.PC()
	m.Poll()
	j.Instruction.Exec(m)

	code := runningCode(m)
	code.warm()
	if code.optimized != nil && m.PC() <= from {
		code.realm.halt(nil)
	}
}

type returnValue struct{}

func (returnValue) Exec(m *Machine) { realmOf(m).halt(m.Peek(0)) }

// endOfScript also ends the initialiser of a class's fields.
type endOfScript struct{}

func (endOfScript) Exec(m *Machine) { realmOf(m).halt(gojaabi.OrUndefined(m.Result())) }

// goOnReturning follows a finally block that a generator's return method has entered.
type goOnReturning struct{}

func (goOnReturning) Exec(m *Machine) { realmOf(m).halt(stillReturning) }
