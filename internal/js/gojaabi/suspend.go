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

// spareSlots is for a later await that has more operands under it.
const spareSlots = 2

// Suspend is Leave for a frame that will go on. The barrier is from before it began or last resumed.
func (m *Machine) Suspend(into *SuspendedFrame, barrier Barrier) {
	into.code, into.scope, into.private, into.newTarget, into.result = m.Running(), m.stash, m.privEnv, m.newTarget, m.result
	into.pc, into.arguments = m.pc, m.args
	slots := m.stack[m.sb-1 : m.sp]
	if len(slots) > cap(into.slots) {
		into.slots = make([]goja.Value, len(slots), len(slots)+spareSlots)
	}
	into.slots = into.slots[:len(slots)]
	for i, value := range slots { //nolint:staticcheck // A frame is too short for copy to repay its call.
		into.slots[i] = value
	}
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
	var none T
	for i := start; i < len(*from); i++ {
		to, (*from)[i] = append(to, (*from)[i]), none
	}
	*from = (*from)[:start]
	return to
}

// Resume is Enter for a suspended frame, which then keeps nothing alive.
func (m *Machine) Resume(frame *SuspendedFrame) {
	callee := m.Reserve(len(frame.slots))
	for i, value := range frame.slots {
		m.stack[callee+i], frame.slots[i] = value, nil
	}
	m.Enter(frame.code, callee, frame.scope, frame.private, frame.newTarget)
	m.pc, m.args, m.result = frame.pc, frame.arguments, frame.result
	if frame.open != nil {
		frame.open.restore(m)
	}
	frame.scope, frame.result = nil, nil
}

// StackFrame returns where the frame was suspended, marked as one that awaits.
func (f *SuspendedFrame) StackFrame() goja.StackFrame { return newAwaitingFrame(f.code, f.pc) }
