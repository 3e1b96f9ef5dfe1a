package gojaabi

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
)

// goja throws in two ways: by a panic, or by moving the machine straight to the innermost
// catch block. The second would leave running any Go code that lies between. A barrier
// stops it: an exception that reaches one becomes a panic.

const (
	noHandler   = -1
	barrierMark = -2
)

// A Barrier is the state of the stacks that try statements, loops and assignments use.
type Barrier struct{ tries, iterations, references int }

// Barrier returns the present state. Inside Try, that is itself a barrier.
func (m *Machine) Barrier() Barrier {
	return Barrier{len(m.tryStack), len(m.iterStack), len(m.refStack)}
}

// PushBarrier must be followed by a deferred PopBarrier.
func (m *Machine) PushBarrier() Barrier {
	depth := len(m.tryStack)
	m.tryStack = slices.Grow(m.tryStack, 1)[:depth+1]
	try := &m.tryStack[depth] // Filling it in place is three times as quick as copying one.
	try.callStackLen, try.iterLen, try.refLen = uint32(len(m.callStack)), uint32(len(m.iterStack)), uint32(len(m.refStack))
	try.sp, try.catchPos, try.finallyPos = int32(m.sp), barrierMark, noHandler
	try.exception, try.stash, try.privEnv = nil, m.stash, m.privEnv
	return m.Barrier()
}

// PopBarrier removes a barrier, and any try statements above it.
func (m *Machine) PopBarrier(barrier Barrier) {
	for i := barrier.tries - 1; i < len(m.tryStack); i++ {
		try := &m.tryStack[i]
		try.exception, try.stash, try.privEnv = nil, nil, nil
	}
	m.tryStack = m.tryStack[:barrier.tries-1]
}

// Try runs body behind a barrier, and returns what it throws or nil. Any other panic passes through.
// It is goja's Try at half the cost.
func (m *Machine) Try(body func()) (thrown goja.Value) {
	barrier, pc := m.PushBarrier(), m.pc
	defer func() {
		if cause := recover(); cause != nil {
			thrown, m.pc = m.catch(cause, barrier), pc
		} else {
			m.PopBarrier(barrier)
		}
	}()
	body()
	return nil
}

// catch unwinds to a barrier and removes it. For that it puts a catch block just above.
func (m *Machine) catch(cause any, barrier Barrier) goja.Value {
	defer m.PopBarrier(barrier)
	catcher := m.tryStack[barrier.tries-1]
	catcher.catchPos = 0
	m.tryStack = append(m.tryStack[:barrier.tries], catcher)
	m.Throw(cause)
	return m.Pop()
}

// Throw moves the machine to the catch or finally block that must get what was thrown
// or recovered. It panics if there is none above the innermost barrier.
func (m *Machine) Throw(thrown any) {
	operand := struct{ v any }{thrown}
	(*(*Instruction)(unsafe.Pointer(&words{throwingKind(), unsafe.Pointer(&operand)}))).Exec(m)
}

var throwingKind = sync.OnceValue(func() typeWord {
	return wordsOfInstruction(sampleOf("class A extends B { m() { delete super.x } }", ThrowConstant).raw).kind
})

// NextFinally drops the try statements above a barrier until it finds one with a finally
// block, and returns how many iterations are open outside that statement. If there is
// none, it returns the number at the barrier.
func (m *Machine) NextFinally(barrier Barrier) (iterations int, found bool) {
	for len(m.tryStack) > barrier.tries {
		innermost := &m.tryStack[len(m.tryStack)-1]
		if int(innermost.iterLen) < len(m.iterStack) || innermost.finallyPos != noHandler {
			return int(innermost.iterLen), true
		}
		m.tryStack = m.tryStack[:len(m.tryStack)-1]
	}
	return barrier.iterations, false
}

// EnterFinally moves the machine to the finally block of the innermost try statement,
// if that has one. When the block ends normally, the instruction at then runs.
func (m *Machine) EnterFinally(then int) bool {
	innermost := &m.tryStack[len(m.tryStack)-1]
	if innermost.finallyPos == noHandler {
		return false
	}
	m.pc, m.sp, m.stash, m.privEnv = int(innermost.finallyPos), int(innermost.sp), innermost.stash, innermost.privEnv
	m.refStack = m.refStack[:innermost.refLen]
	innermost.catchPos, innermost.finallyPos, innermost.finallyRet = noHandler, noHandler, int32(then)
	return true
}

// DropReferences forgets the assignments that a frame had begun since a barrier.
func (m *Machine) DropReferences(barrier Barrier) { m.refStack = m.refStack[:barrier.references] }

// A Cursor is the state of a loop or a pattern that iterates.
type Cursor interface {
	// Next returns nil at the end.
	Next() goja.Value
}

// An OpenIterator says which iterator to close if an exception leaves a loop.
type OpenIterator struct {
	Iterator      *goja.Object   // Nil if there is none.
	next, nextRes unsafe.Pointer //nolint:unused // A mirror.
}

// BeginIteration starts a loop. open may be nil. The cursor travels in two fields
// that only the instructions which we replace would read.
func (m *Machine) BeginIteration(cursor Cursor, open *OpenIterator) {
	w := *(*pointers)(unsafe.Pointer(&cursor))
	m.iterStack = append(m.iterStack, iteration{f: w.kind, aiter: w.data, iter: open})
}

// Iterations counts the loops and patterns in progress.
func (m *Machine) Iterations() int { return len(m.iterStack) }

// Cursor returns that of the innermost loop or pattern.
func (m *Machine) Cursor() Cursor {
	innermost := &m.iterStack[len(m.iterStack)-1]
	return *(*Cursor)(unsafe.Pointer(&pointers{innermost.f, innermost.aiter}))
}

// LoopValue returns the value of this turn of the innermost loop.
func (m *Machine) LoopValue() goja.Value { return m.iterStack[len(m.iterStack)-1].val }

// SetLoopValue sets it.
func (m *Machine) SetLoopValue(value goja.Value) { m.iterStack[len(m.iterStack)-1].val = value }

// EndIteration ends the innermost loop, without closing its iterator.
func (m *Machine) EndIteration() {
	last := len(m.iterStack) - 1
	m.iterStack[last], m.iterStack = iteration{}, m.iterStack[:last]
}
