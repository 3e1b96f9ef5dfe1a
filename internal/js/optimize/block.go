package optimize

import "github.com/gonode/gonode/internal/js/interpreter"

// A function is compiled code.
type function struct {
	first     *block
	blocks    []*block // By the position at which each starts.
	frameSize int
}

// A block is statements that run in order, and then a way on: a test, a jump, an exit or a result.
type block struct {
	effects []statement

	test        condition
	next, other *block // other follows a test that is false.
	exit        exit
	result      operand

	isLoop     bool
	pc, height int
}

// A statement is an expression. If that is an assignment to a slot, as most are, the block does the storing.
type statement struct {
	node  expression
	slot  int
	check *fallback // As in assignSlot.
}

const noSlot = -1

func statementOf(effect expression) statement {
	switch store := effect.(type) {
	case *storeSlot:
		return statement{store.value.node, store.slot, nil}
	case *assignSlot:
		return statement{store.value.node, store.slot, store.check}
	}
	return statement{effect, noSlot, nil}
}

// An exit chooses the next block as it runs. If there is none, it gives the frame's outcome.
type exit interface {
	leave(*machine) (*block, value)
}

func (f *function) Body() (interpreter.Body, int) { return f.first, f.frameSize }

func (f *function) Resume(m *machine) value {
	// The interpreter's frame is shorter when a return has just been through a finally block.
	from := f.blocks[m.PC()]
	if from == nil || from.height != m.FrameSize() && from.height != 0 {
		return nil
	}
	m.SetFrameSize(f.frameSize)
	return from.Run(m)
}

func (b *block) Run(m *machine) value {
	for {
		if b.isLoop {
			m.SetPC(b.pc)
			m.Poll()
		}
		for i := range b.effects {
			s := &b.effects[i]
			result := s.node.eval(m)
			if s.slot == noSlot {
				continue
			}
			if s.check != nil && m.Slot(s.slot) == nil {
				s.check.evaluate(m, result)
			}
			m.SetSlot(s.slot, result)
		}

		switch {
		case b.test != nil:
			if b.test.test(m) {
				b = b.next
			} else {
				b = b.other
			}
		case b.next != nil:
			b = b.next
		case b.exit == nil:
			if result := b.result.peek(m); result != nil {
				return result
			}
			return b.result.node.eval(m)
		default:
			next, outcome := b.exit.leave(m)
			if next == nil {
				return outcome
			}
			b = next
		}
	}
}

// A step leaves one instruction to the interpreter, with the frame as that expects it.
type step struct {
	realm      *realm
	function   *function
	pc, height int
}

func (s *step) leave(m *machine) (*block, value) {
	m.SetFrameSize(s.height)
	m.SetPC(s.pc)
	if outcome := s.realm.Step(); outcome != nil {
		return nil, outcome
	}
	m.SetFrameSize(s.function.frameSize)
	return s.function.blocks[m.PC()], nil
}

type await struct {
	realm      *realm
	value      operand
	pc, height int
}

func (a *await) leave(m *machine) (*block, value) {
	awaited := a.value.get(m)
	m.SetFrameSize(a.height)
	m.SetPC(a.pc)
	return nil, a.realm.Await(awaited)
}

// destination passes over blocks that only jump.
func (b *block) destination() *block {
	for b != nil && !b.isLoop && len(b.effects) == 0 && b.test == nil && b.next != nil {
		b = b.next
	}
	return b
}

func (c *compiler) skipEmptyBlocks() {
	for _, b := range c.function.blocks {
		if b != nil {
			b.next, b.other = b.next.destination(), b.other.destination()
		}
	}
}
