package gojaabi

import "github.com/dop251/goja"

// A SuspendedFrame is a generator's or async function's frame, off the stack.
type SuspendedFrame struct {
	code              *Program
	scope             *Scope
	private           *PrivateScope
	newTarget, result goja.Value
	pc, arguments     int
	slots             []goja.Value // From the callee on.
	open              *openStatements
}

// openStatements is the try statements, loops and assignments that a frame is in.
// Their positions count from the start of the frame.
type openStatements struct {
	tries      []tryFrame
	iterations []iteration
	references []reference
}

// Suspend is Leave for a frame that will go on. The barrier is from before it began or last resumed.
func (m *Machine) Suspend(into *SuspendedFrame, barrier Barrier) {
	into.code, into.scope, into.private, into.newTarget, into.result = m.Running(), m.stash, m.privEnv, m.newTarget, m.result
	into.pc, into.arguments = m.pc, m.args
	into.slots = append(into.slots[:0], m.stack[m.sb-1:m.sp]...)
	if m.Barrier() != barrier {
		if into.open == nil {
			into.open = new(openStatements)
		}
		into.open.take(m, barrier)
	}
	m.Leave()
}

func (s *openStatements) take(m *Machine, barrier Barrier) {
	s.tries = moveTail(s.tries, &m.tryStack, barrier.tries)
	s.iterations = moveTail(s.iterations, &m.iterStack, barrier.iterations)
	s.references = moveTail(s.references, &m.refStack, barrier.references)
	s.shift(-barrier.iterations, -barrier.references, -m.sb, 0)
}

func (s *openStatements) restore(m *Machine) {
	s.shift(len(m.iterStack), len(m.refStack), m.sb, len(m.callStack))
	m.tryStack = moveTail(m.tryStack, &s.tries, 0)
	m.iterStack = moveTail(m.iterStack, &s.iterations, 0)
	m.refStack = moveTail(m.refStack, &s.references, 0)
}

func (s *openStatements) shift(iterations, references, slots, depth int) {
	for i := range s.tries {
		try := &s.tries[i]
		try.iterLen += uint32(iterations)
		try.refLen += uint32(references)
		try.sp += int32(slots)
		try.callStackLen = uint32(depth)
	}
}

func moveTail[T any](to []T, from *[]T, start int) []T {
	tail := (*from)[start:]
	to = append(to, tail...)
	clear(tail)
	*from = (*from)[:start]
	return to
}

// Resume is Enter for a suspended frame, which then keeps nothing alive.
func (m *Machine) Resume(frame *SuspendedFrame) {
	callee := m.Reserve(len(frame.slots))
	copy(m.stack[callee:], frame.slots)
	m.Enter(frame.code, callee, frame.scope, frame.private, frame.newTarget)
	m.pc, m.args, m.result = frame.pc, frame.arguments, frame.result
	if frame.open != nil {
		frame.open.restore(m)
	}
	clear(frame.slots)
	frame.scope, frame.result = nil, nil
}

// StackFrame returns where the frame was suspended, marked as one that awaits.
func (f *SuspendedFrame) StackFrame() goja.StackFrame { return newAwaitingFrame(f.code, f.pc) }
