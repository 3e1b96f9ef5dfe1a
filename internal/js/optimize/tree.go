package optimize

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A tree is an expression, rebuilt from the instructions that compute it on the stack. Its
// operands are evaluated in order.
type tree struct {
	kind     treeKind
	op       *operation
	operands []*tree
	slot     int

	// awaitsEffect marks the place of the result of `a++`, which is filled before the store that must precede its use.
	awaitsEffect bool
}

type treeKind uint8

const (
	operationTree   treeKind = iota // What op does with the operands.
	stackSlot                       // What the stack has at slot.
	tee                             // Its operand, which it also puts in slot.
	sequence                        // Its last operand.
	followed                        // Its first operand.
	method                          // What op reads from the receiver in slot.
	elementKey                      // Its operand as a key of the object in slot.
	logicalTree                     // &&, ||, ?? or a default, by the jump in op.
	conditionalTree                 // ?:
	optionalChain                   // The last operand, unless the one before, in slot, is nullish.
)

func slotTree(slot int) *tree { return &tree{kind: stackSlot, slot: slot} }

func teeTree(slot int, of *tree) *tree {
	if (of.kind == tee || of.kind == stackSlot) && of.slot == slot {
		return of
	}
	return &tree{kind: tee, slot: slot, operands: []*tree{of}}
}

func (t *tree) is(opcode gojaabi.Opcode) bool {
	return t.kind == operationTree && t.op.Opcode == opcode
}

// constant returns nil unless the tree is one.
func (t *tree) constant() value {
	if t.is(gojaabi.Constant) {
		return t.op.Constant()
	}
	return nil
}

func (t *tree) isChecked() bool { return t.kind == operationTree && t.op.Is(gojaabi.Checked) }

// isLeaf reports whether evaluating the tree twice in a row is the same as doing so once.
func (t *tree) isLeaf() bool {
	return t.kind == stackSlot || t.is(gojaabi.Constant) || t.is(gojaabi.LoadSlot) || t.is(gojaabi.LoadScoped)
}

// A stack follows the operand stack through the instructions of a block. Each place on it is
// a slot of the frame, but a value goes there only if it must.
type stack struct {
	*compiler

	settled int     // How many slots hold their values.
	pending []*tree // The values above those.
	queued  []*tree // Effects that come after them all.

	statements []*tree

	// An operand that may be skipped has a stack of its own, which cannot make statements or reach the settled slots.
	isNested, isStuck bool
}

func (s *stack) height() int { return s.settled + len(s.pending) }

func (s *stack) push(t *tree) {
	if len(s.queued) > 0 {
		t = &tree{kind: sequence, operands: append(s.queued, t)}
		s.queued = nil
	}
	s.pending = append(s.pending, t)
}

func (s *stack) pop() *tree {
	if len(s.pending) == 0 {
		s.settled--
		s.isStuck = s.isStuck || s.isNested
		return slotTree(s.settled)
	}
	t := s.pending[len(s.pending)-1]
	s.pending = s.pending[:len(s.pending)-1]
	if len(s.queued) > 0 {
		t = &tree{kind: followed, operands: append([]*tree{t}, s.queued...)}
		s.queued = nil
	}
	return t
}

// take makes the tree for an operation, out of its operands.
func (s *stack) take(o *operation) *tree {
	t := &tree{op: o, operands: make([]*tree, o.Effect().Pops)}
	for i := range slices.Backward(t.operands) {
		t.operands[i] = s.pop()
	}
	return t
}

// effect adds a tree whose value is not wanted.
func (s *stack) effect(t *tree) {
	switch {
	case len(s.pending) > 0 && s.pending[len(s.pending)-1].awaitsEffect:
		result := s.pending[len(s.pending)-1]
		result.operands, result.awaitsEffect = slices.Insert(result.operands, len(result.operands)-1, t), false
	case len(s.pending) > 0 || s.isNested:
		s.queued = append(s.queued, t)
	default:
		s.statements = append(s.statements, t)
	}
}

// settle puts every value in its slot.
func (s *stack) settle() {
	for _, t := range s.pending {
		s.statements = append(s.statements, teeTree(s.settled, t))
		s.settled++
	}
	s.statements = append(s.statements, s.queued...)
	s.pending, s.queued = nil, nil
	s.isStuck = s.isStuck || s.isNested
}

// discard is settle for values that nothing will read.
func (s *stack) discard() { s.statements = slices.Concat(s.statements, s.pending, s.queued) }

// share returns a tree for a second use of the value at a depth.
func (s *stack) share(depth int) *tree {
	slot := s.height() - 1 - depth
	if slot < s.settled {
		s.isStuck = s.isStuck || s.isNested
	} else {
		s.pending[slot-s.settled] = teeTree(slot, s.pending[slot-s.settled])
	}
	return slotTree(slot)
}

// absorb follows instructions up to a limit or another block, and returns the position of the first that it cannot.
func (s *stack) absorb(start, limit int) int {
	pc := start
	for pc < limit && !s.isStuck && s.flow.Reaches(pc) {
		if s.function.blocks[pc] != nil && (pc > start || s.isNested) {
			break
		}
		o := &s.flow.Operations[pc]
		if next := s.absorbChoice(o, limit); next > 0 {
			pc = next
		} else if s.absorbOperation(o) {
			pc++
		} else {
			break
		}
	}
	return pc
}

func (s *stack) absorbOperation(o *operation) bool {
	switch o.Opcode {
	case gojaabi.Pop:
		s.effect(s.pop())
	case gojaabi.Duplicate:
		s.duplicate(o.N)
	case gojaabi.StoreBelow:
		s.storeBelow(o.N)
	case gojaabi.ResolveThis: // The super call that follows has no need of a reference.
	case gojaabi.EnterBlock, gojaabi.LeaveBlock:
		s.changeBlock(o)
	case gojaabi.GetElementKeepingKey:
		key, holder := s.pop(), s.share(0)
		s.push(&tree{kind: elementKey, op: o, slot: holder.slot, operands: []*tree{key}})
		s.push(&tree{op: o, operands: []*tree{holder, s.share(0)}})
	case gojaabi.NewFunction:
		t := &tree{op: o}
		if o.N > 0 {
			t.operands = []*tree{s.share(o.N - 1)}
		}
		s.push(t)
	default:
		if !isExpression(o) {
			return false
		}
		s.apply(o)
	}
	return true
}

// isExpression is false for an instruction that jumps, suspends, or works deep in the stack.
func isExpression(o *operation) bool {
	switch o.Opcode {
	case gojaabi.Shuffle, gojaabi.CopyRest, gojaabi.DeclareGlobals, gojaabi.CallEval, gojaabi.Return, gojaabi.NextOrJump,
		gojaabi.NewClass, gojaabi.NewStaticInitializer, gojaabi.RunStaticInitializer, gojaabi.DefineComputedKey, gojaabi.DefinePrivateMethod,
		gojaabi.Yield, gojaabi.YieldDelegate, gojaabi.Await, gojaabi.AwaitNext, gojaabi.AwaitedOrJump, gojaabi.AwaitCloseOrJump,
		gojaabi.Try, gojaabi.LeaveTry, gojaabi.EnterFinally, gojaabi.LeaveFinally, gojaabi.Throw, gojaabi.ThrowConstant:
		return false
	}
	return !isJump(o)
}

func (s *stack) apply(o *operation) {
	switch {
	case o.Is(gojaabi.Callee) && o.Opcode == gojaabi.LoadGlobal:
		s.push(&tree{op: &undefinedOperation})
		s.push(&tree{op: o})
	case o.Is(gojaabi.Callee):
		t := &tree{kind: method, op: o}
		if o.Effect().Pops == 2 {
			t.operands = []*tree{s.pop()}
		}
		t.slot = s.share(0).slot
		s.push(t)
	case o.Opcode == gojaabi.StoreScoped && len(s.pending) == 0 && !o.Is(gojaabi.Discard):
		s.effect(&tree{op: o, operands: []*tree{s.share(0)}}) // It may be `this`, which is no operand.
	case o.Effect().Pushes == 0:
		s.effect(s.take(o))
	default:
		s.push(s.take(o))
	}
}

var undefinedOperation = operation{Opcode: gojaabi.Constant}

func (s *stack) duplicate(depth int) {
	if last := len(s.pending) - 1; depth == 0 && last >= 0 && len(s.queued) == 0 && s.pending[last].isLeaf() {
		s.push(s.pending[last])
	} else {
		s.push(s.share(depth))
	}
}

func (s *stack) storeBelow(depth int) {
	slot := s.height() - 1 - depth
	s.push(&tree{kind: tee, slot: slot, operands: []*tree{s.pop()}})
	if slot < s.settled {
		s.isStuck = s.isStuck || s.isNested
		return
	}
	placeholder := &s.pending[slot-s.settled]
	*placeholder = &tree{kind: sequence, operands: []*tree{*placeholder, slotTree(slot)}, awaitsEffect: true}
}

func (s *stack) changeBlock(o *operation) {
	s.settle()
	s.statements = append(s.statements, &tree{op: o, slot: s.settled})
	effect := o.Effect()
	s.settled += effect.Pushes - effect.Pops
}

// absorbChoice follows an operator that may skip operands, if each of those is one expression.
// It returns the position after it, or else 0.
func (s *stack) absorbChoice(o *operation, limit int) int {
	if !isJump(o) || o.Opcode == gojaabi.Jump || o.N <= 0 || o.Target() > limit {
		return 0
	}
	end := o.Target()
	switch {
	case o.Opcode == gojaabi.JumpOverChain:
		return s.absorbChain(o)
	case !o.Is(gojaabi.Discard):
		right := s.operandBetween(o.PC+1, end)
		if right == nil {
			return 0
		}
		s.push(&tree{kind: logicalTree, op: o, operands: []*tree{s.pop(), right}})
		return end
	}

	skip := &s.flow.Operations[end-1]
	if o.Opcode != gojaabi.JumpIfFalse || skip.Opcode != gojaabi.Jump || skip.N <= 0 || skip.Target() > limit {
		return 0
	}
	ifTrue := s.operandBetween(o.PC+1, end-1)
	if ifTrue == nil {
		return 0
	}
	ifFalse := s.operandBetween(end, skip.Target())
	if ifFalse == nil {
		return 0
	}
	s.push(&tree{kind: conditionalTree, operands: []*tree{s.pop(), ifTrue, ifFalse}})
	return skip.Target()
}

func (s *stack) absorbChain(o *operation) int {
	result := s.flow.Height(o.Target()) - 1
	inner := &stack{compiler: s.compiler, settled: result, isNested: true}
	for slot := result; slot < s.height(); slot++ {
		inner.push(slotTree(slot))
	}
	rest := inner.whole(o.PC+1, o.Target())
	if rest == nil {
		return 0
	}

	chain := &tree{kind: optionalChain, slot: s.height() - 1, operands: []*tree{rest}}
	for s.height() > result {
		start := s.pop()
		chain.operands = slices.Insert(chain.operands, 0, teeTree(s.height(), start))
	}
	s.push(chain)
	return o.Target()
}

// operandBetween returns nil unless the instructions in a range make one whole expression.
func (s *stack) operandBetween(start, end int) *tree {
	if s.flow.Height(end) != s.flow.Height(start)+1 {
		return nil
	}
	inner := &stack{compiler: s.compiler, settled: s.flow.Height(start), isNested: true}
	return inner.whole(start, end)
}

func (s *stack) whole(start, end int) *tree {
	if s.absorb(start, end) != end || s.isStuck || len(s.pending) != 1 {
		return nil
	}
	return s.pop()
}
