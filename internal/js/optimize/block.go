package optimize

// A function is compiled code.
type function struct {
	first     *block
	blocks    []*block // By the position at which each starts.
	frameSize int
}

// A block is statements that run in order, and then a way on: a test, a jump, an exit or a result.
type block struct {
	effects []expression

	test        condition
	next, other *block // other follows a test that is false.
	exit        exit
	result      operand

	isLoop     bool
	pc, height int
}

// An exit chooses the next block as it runs. If there is none, it gives the frame's outcome.
type exit interface {
	leave(*machine) (*block, value)
}

func (f *function) FrameSize() int { return f.frameSize }

func (f *function) Run(m *machine) value { return f.first.run(m) }

func (f *function) Resume(m *machine) value {
	// The interpreter's frame is shorter when a return has just been through a finally block.
	from := f.blocks[m.PC()]
	if from == nil || from.height != m.FrameSize() && from.height != 0 {
		return nil
	}
	m.SetFrameSize(f.frameSize)
	return from.run(m)
}

func (b *block) run(m *machine) value {
	for {
		if b.isLoop {
			m.SetPC(b.pc)
			m.Poll()
		}
		for _, effect := range b.effects {
			effect.eval(m)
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
