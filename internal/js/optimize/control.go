package optimize

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
)

// blockAt returns the block that starts at a position, which may be yet to be filled.
func (c *compiler) blockAt(pc int) *block {
	blocks := c.function.blocks
	if blocks[pc] == nil {
		blocks[pc] = &block{pc: int32(pc)}
		if pc <= len(c.flow.Operations) {
			blocks[pc].height = int32(c.flow.Height(pc))
		}
	}
	return blocks[pc]
}

func (c *compiler) buildBlocks() {
	end := len(c.flow.Operations)
	for pc := range end {
		if o := &c.flow.Operations[pc]; c.flow.Reaches(pc) && isJump(o) && o.N <= 0 {
			c.draftOf(c.blockAt(o.Target())).isLoop = true
		}
	}

	// Every other jump goes forward, so a block is known before it is reached.
	c.blockAt(c.code.Start())
	for pc := range end {
		if b := c.function.blocks[pc]; b != nil && c.flow.Reaches(pc) {
			c.fill(b)
		}
	}

	// These are the interpreter's own two instructions, which have no operands.
	for _, pc := range [...]int{end, end + 1} {
		c.blockAt(pc).exit = &step{c.realm, c.function, pc, 1}
	}
}

func isJump(o *operation) bool { return gojaabi.Jump <= o.Opcode && o.Opcode <= gojaabi.JumpOverDelete }

func (c *compiler) fill(b *block) {
	s, start := &stack{compiler: c, settled: int(b.height)}, int(b.pc)
	pc := s.absorb(start, len(c.flow.Operations))
	if pc == len(c.flow.Operations) || pc > start && c.function.blocks[pc] != nil {
		s.settle()
		b.next = c.blockAt(pc)
	} else {
		c.finish(b, s, &c.flow.Operations[pc])
	}
	c.draftOf(b).effects = c.effectsOf(s.statements)
}

// finish ends a block with an instruction that is no part of any expression.
func (c *compiler) finish(b *block, s *stack, o *operation) {
	switch {
	case o.Opcode == gojaabi.Jump:
		s.settle()
		b.next = c.blockAt(o.Target())
	case isJump(o):
		c.branch(b, s, o)
	case o.Opcode == gojaabi.NextOrJump:
		s.settle()
		b.test, b.next, b.other = &nextInLoop{o.PC}, c.blockAt(o.PC+1), c.blockAt(o.Target())
	case o.Opcode == gojaabi.Return && !o.Is(gojaabi.InScope):
		result := s.pop()
		s.discard()
		b.result = new(c.operand(result))
	case o.Opcode == gojaabi.Await:
		awaited := s.pop()
		s.settle()
		b.exit = &await{c.realm, c.operand(awaited), o.PC, c.flow.Height(o.PC) - 1}
		c.noteSuccessors(o)
	case o.Opcode == gojaabi.AwaitNext:
		s.settle()
		b.exit = &await{c.realm, operand{&nothing, 0, &askForNext{c.realm, o.PC}}, o.PC, c.flow.Height(o.PC)}
		c.noteSuccessors(o)
	case o.Opcode == gojaabi.AwaitedOrJump:
		result := s.pop()
		s.settle()
		b.test, b.next, b.other = &beginTurn{c.realm, c.operand(result), o.PC}, c.blockAt(o.PC+1), c.blockAt(o.Target())
	case o.Opcode == gojaabi.ThrowConstant || o.Opcode == gojaabi.Throw && !c.code.HasTry():
		thrown := s.take(o)
		s.discard()
		b.result = new(c.operand(thrown))
	default:
		s.settle()
		b.exit = &step{c.realm, c.function, o.PC, c.flow.Height(o.PC)}
		c.noteSuccessors(o)
	}
}

// noteSuccessors starts a block wherever the interpreter can be after an instruction.
func (c *compiler) noteSuccessors(o *operation) {
	c.blockAt(o.PC + 1)
	switch o.Opcode {
	case gojaabi.Try:
		offsets := gojaabi.Operands[gojaabi.TryOperands](o)
		for _, offset := range [...]int32{offsets.CatchOffset, offsets.FinallyOffset} {
			if offset > 0 {
				c.blockAt(o.PC + int(offset))
			}
		}
	case gojaabi.AwaitCloseOrJump:
		c.blockAt(o.Target())
	}
}

func (c *compiler) branch(b *block, s *stack, o *operation) {
	tested := slotTree(c.flow.Height(o.PC) - 1)
	if o.Is(gojaabi.Discard) {
		tested = s.pop()
	}
	s.settle()

	b.next, b.other = c.blockAt(o.Target()), c.blockAt(o.PC+1)
	switch o.Opcode {
	case gojaabi.JumpIfFalse:
		b.test, b.next, b.other = c.condition(tested), b.other, b.next
		c.draftOf(b).tested = tested
	case gojaabi.JumpIfTrue:
		b.test = c.condition(tested)
	case gojaabi.JumpIfDefined:
		b.test = &isUndefined{c.operand(tested), false}
	case gojaabi.JumpUnlessNullish:
		b.test = &isNullish{c.operand(tested), false}
	default:
		b.test = &endsChain{tested.slot, c.flow.Height(o.Target()) - 1}
	}
}

// endsChain is the test of an optional chain that is more than an expression.
type endsChain struct{ tested, result int }

func (n *endsChain) test(m *machine) bool {
	if !gojaabi.IsNullish(m.Slot(n.tested)) {
		return false
	}
	m.SetSlot(n.result, gojaabi.Undefined)
	return true
}
