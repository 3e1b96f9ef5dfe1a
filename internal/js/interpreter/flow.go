package interpreter

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Flow is a function's instructions, decoded, with what is true whenever each one runs.
type Flow struct {
	Operations []gojaabi.Operation
	states     []flowState // There is one more, for the end.
	pending    []int
}

type flowState struct {
	height int32 // Of the frame, with a spread counted as one value. It is 0 where control never comes.
	depth  int32 // How many scopes the function has opened.
}

// NewFlow returns nil for code that it cannot follow.
func NewFlow(bytecode *gojaabi.Bytecode) *Flow {
	f := &Flow{Operations: make([]gojaabi.Operation, bytecode.Len()), states: make([]flowState, bytecode.Len()+1)}
	for pc := range f.Operations {
		f.Operations[pc] = bytecode.At(pc)
	}

	start, first := 0, flowState{height: 1}
	if len(f.Operations) > 0 && f.Operations[0].Opcode == gojaabi.EnterFunction {
		if f.Operations[0].Is(gojaabi.Checked) {
			return nil
		}
		p := layOut(bytecode)
		start, first.height = p.start, int32(p.height)
		if p.HasScope {
			first.depth = 1
		}
	}

	ok := f.reach(start, first)
	for ok && len(f.pending) > 0 {
		pc := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		ok = pc == len(f.Operations) || f.follow(&f.Operations[pc])
	}
	if !ok {
		return nil
	}
	return f
}

// Reaches reports whether control can come to a position.
func (f *Flow) Reaches(pc int) bool { return f.states[pc].height > 0 }

// Height returns how many slots the frame has before an instruction.
func (f *Flow) Height(pc int) int { return int(f.states[pc].height) }

// Depth returns how many of the function's own scopes are open before an instruction.
func (f *Flow) Depth(pc int) int { return int(f.states[pc].depth) }

// reach reports whether the state agrees with any that is known.
func (f *Flow) reach(pc int, state flowState) bool {
	if f.Reaches(pc) {
		return f.states[pc] == state
	}
	f.states[pc], f.pending = state, append(f.pending, pc)
	return state.height > 0
}

func (s flowState) plus(values int) flowState { return flowState{s.height + int32(values), s.depth} }

func (f *Flow) follow(o *gojaabi.Operation) bool {
	if o.Is(gojaabi.Variadic) {
		f.countArguments(o)
	}
	before, effect := f.states[o.PC], o.Effect()
	after := before.plus(effect.Pushes - effect.Pops)

	switch o.Opcode {
	case gojaabi.Unknown, gojaabi.JumpOverDelete, gojaabi.EnterWith:
		return false
	case gojaabi.DeclareGlobals:
		after.height = 1
	case gojaabi.Return, gojaabi.Throw, gojaabi.ThrowConstant:
		return true
	case gojaabi.Jump:
		return f.reach(o.Target(), before)
	case gojaabi.JumpIfFalse, gojaabi.JumpIfTrue, gojaabi.JumpIfDefined, gojaabi.JumpUnlessNullish:
		if o.Is(gojaabi.Discard) {
			before = after
		}
		return f.reach(o.Target(), before) && f.reach(o.PC+1, after)
	case gojaabi.JumpOverChain:
		if o.Is(gojaabi.Callee) {
			before = before.plus(-1)
		}
		return f.reach(o.Target(), before) && f.reach(o.PC+1, after)
	case gojaabi.NextOrJump, gojaabi.AwaitedOrJump:
		return f.reach(o.Target(), after) && f.reach(o.PC+1, after)
	case gojaabi.AwaitCloseOrJump:
		return f.reach(o.Target(), before) && f.reach(o.PC+1, after)
	case gojaabi.Try:
		blocks := gojaabi.Operands[gojaabi.TryOperands](o)
		return (blocks.CatchOffset == 0 || f.reach(o.PC+int(blocks.CatchOffset), before.plus(1))) &&
			(blocks.FinallyOffset == 0 || f.reach(o.PC+int(blocks.FinallyOffset), before)) &&
			f.reach(o.PC+1, before)
	case gojaabi.EnterBlock:
		if o.Layout().HasScope {
			after.depth++
		}
	case gojaabi.LeaveBlock:
		if o.Layout().HasScope {
			after.depth--
		}
	}
	return f.reach(o.PC+1, after)
}

// countArguments sets N for a Variadic call.
func (f *Flow) countArguments(call *gojaabi.Operation) {
	mark := call.PC
	for open := 1; open > 0; {
		mark--
		if o := &f.Operations[mark]; o.Opcode == gojaabi.StartVariadic {
			open--
		} else if o.Is(gojaabi.Variadic) {
			open++
		}
	}
	call.N = 0
	call.N = f.Height(call.PC) - f.Height(mark) - 1 - call.Effect().Pops
}
