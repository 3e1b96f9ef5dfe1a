package optimize

import "github.com/gonode/gonode/internal/js/gojaabi"

func isStep(t *tree) bool { return t.is(gojaabi.Increment) || t.is(gojaabi.Decrement) }

// reads reports whether a tree gives, perhaps as a number, the variable that an operation stores.
func (c *compiler) reads(t *tree, store *operation) bool {
	if t.is(gojaabi.ToNumeric) {
		t = t.operands[0]
	}
	if store.Opcode == gojaabi.StoreScoped {
		return t.is(gojaabi.LoadScoped) && t.op.Level == store.Level && t.op.N == store.N
	}
	return c.slotOf(t) == c.slotIn(store)
}

// update knows the sequences that use the value of `a++`, `++a` or `a += b`, for a variable. It returns nil for any other.
func (c *compiler) update(t *tree) expression {
	if len(t.operands) != 3 || t.operands[0].constant() == nil || t.operands[2].kind != stackSlot {
		return nil
	}
	store, result := t.operands[1], t.operands[2].slot
	if !store.is(gojaabi.StoreSlot) && !store.is(gojaabi.StoreScoped) {
		return nil
	}

	stored := store.operands[0]
	if stored.kind == tee && stored.slot == result {
		return c.operation(&tree{op: store.op, operands: stored.operands})
	}
	if !isStep(stored) || stored.operands[0].kind != tee || !c.reads(stored.operands[0].operands[0], store.op) {
		return nil
	}
	return c.stepVariable(store.op, stored, true, &sequenceNode{c.effectsOf(t.operands[:2]), c.operand(t.operands[2])})
}

// A stepping is ++ or -- on a variable that holds an integer.
type stepping struct {
	change    int64
	givesOld  bool
	otherwise expression
}

func (c *compiler) stepVariable(store *operation, operator *tree, givesOld bool, otherwise expression) expression {
	how := stepping{1, givesOld, otherwise}
	if operator.is(gojaabi.Decrement) {
		how.change = -1
	}
	if store.Opcode == gojaabi.StoreScoped {
		return &stepScoped{c.scopedVariable(store), how}
	}
	return &stepSlot{c.slotIn(store), how}
}

// next reports whether old is an integer whose neighbour is one too.
func (s *stepping) next(old value) (int64, bool) {
	integer, ok := gojaabi.AsInteger(old)
	return integer + s.change, ok && isExact(integer+s.change)
}

func (s *stepping) result(old, changed value) value {
	if s.givesOld {
		return old
	}
	return changed
}

type stepSlot struct {
	slot int
	stepping
}

func (n *stepSlot) eval(m *machine) value {
	old := m.Slot(n.slot)
	integer, ok := n.next(old)
	if !ok {
		return n.otherwise.eval(m)
	}
	changed := m.Integer(integer)
	m.SetSlot(n.slot, changed)
	return n.result(old, changed)
}

type stepScoped struct {
	scopedVariable
	stepping
}

func (n *stepScoped) eval(m *machine) value {
	cell := n.place(m)
	old := *cell
	integer, ok := n.next(old)
	if !ok {
		return n.otherwise.eval(m)
	}
	*cell = m.Integer(integer)
	return n.result(old, *cell)
}
