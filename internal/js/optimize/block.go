package optimize

import "github.com/gonode/gonode/internal/js/interpreter"

// A function is compiled code.
type function struct {
	first     *block
	blocks    []*block // By the position at which each starts.
	frameSize int
}

// A block has one of an effect, a test, an exit and a result. One that has none lets an interrupt happen.
// A chain of such blocks is quicker to run than a list of statements in one.
type block struct {
	effect expression
	slot   int       // Where the effect's value goes, or noSlot.
	check  *fallback // As in assignSlot.

	test        condition
	next, other *block // other follows a test that is false.
	exit        exit
	result      *operand

	pc, height int32
}

const noSlot = -1

// An exit chooses the next block as it runs. If there is none, it gives the frame's outcome.
type exit interface {
	leave(*machine) (*block, value)
}

func (f *function) Body() (interpreter.Body, int) { return f.first, f.frameSize }

func (f *function) Resume(m *machine) value {
	// The interpreter's frame is shorter when a return has just been through a finally block.
	from := f.blocks[m.PC()]
	if from == nil || int(from.height) != m.FrameSize() && from.height != 0 {
		return nil
	}
	m.SetFrameSize(f.frameSize)
	return from.Run(m)
}

func (b *block) Run(m *machine) value {
	for {
		switch {
		case b.effect != nil:
			result := b.effect.eval(m)
			if b.slot != noSlot {
				if b.check != nil && m.Slot(b.slot) == nil {
					b.check.evaluate(m, result)
				}
				m.SetSlot(b.slot, result)
			}
			b = b.next
		case b.test != nil:
			if b.test.test(m) {
				b = b.next
			} else {
				b = b.other
			}
		case b.result != nil:
			if result := b.result.peek(m); result != nil {
				return result
			}
			return b.result.node.eval(m)
		case b.exit == nil:
			m.SetPC(int(b.pc))
			m.Poll()
			b = b.next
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
