package optimize

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// slotOf returns the slot that a tree reads, or -1.
func (c *compiler) slotOf(t *tree) int {
	switch {
	case t.kind == stackSlot:
		return t.slot
	case t.is(gojaabi.LoadSlot) && !c.arguments.isVariable(t):
		return c.slotIn(t.op)
	}
	return -1
}

func (c *compiler) slotIn(o *operation) int {
	if o.Is(gojaabi.AfterArguments) {
		return c.code.ArgumentSlots() + o.N
	}
	return o.N
}

// cellOf returns the place of a variable in a scope, if that is the same for every call.
func (c *compiler) cellOf(o *operation) *value {
	level := o.Level - c.flow.Depth(o.PC)
	if level < 0 || c.code.IsDynamic() || c.code.KnownScope(level) == nil {
		return nil
	}
	return &c.code.KnownScope(level).Values[o.N]
}

// check returns what throws for a variable that is not initialised, or nil if that is no error.
func (c *compiler) check(o *operation) *fallback {
	if !o.Is(gojaabi.Checked) {
		return nil
	}
	check := c.fallback(o)
	check.op.Flags |= gojaabi.Jumps
	return check
}

func (c *compiler) variable(t *tree) expression {
	switch o := t.op; o.Opcode {
	case gojaabi.LoadSlot:
		if c.arguments.isVariable(t) {
			return c.arguments.at(o)
		}
		return &loadSlot{c.slotIn(o), c.check(o)}
	case gojaabi.LoadScoped:
		if cell := c.cellOf(o); cell != nil {
			return &loadCell{cell, c.check(o)}
		}
		return &loadScoped{o.Level, o.N, c.check(o)}
	case gojaabi.StoreSlot:
		if c.arguments.isCreation(t) {
			return nil
		}
		return c.store(t)
	case gojaabi.StoreScoped:
		if c.slotOf(t.operands[0]) == 0 && !t.isChecked() && !t.operands[0].isChecked() {
			return &copyThis{o.Level, o.N}
		}
		return c.store(t)
	case gojaabi.LoadGlobal:
		return c.global(o)
	case gojaabi.BoxThis:
		return &boxThis{c.fallback(o)}
	case gojaabi.LoadCallee:
		return &loadSlot{slot: gojaabi.CalleeSlot}
	case gojaabi.NewRest:
		if !o.Is(gojaabi.InScope) {
			return &loadSlot{slot: o.N + 1}
		}
	case gojaabi.EnterBlock, gojaabi.LeaveBlock, gojaabi.CopyScope:
		return c.block(t)
	}
	return nil
}

// uninitialised is the value of a variable that has none.
func uninitialised(m *machine, check *fallback) value {
	if check != nil {
		check.evaluate(m)
	}
	return gojaabi.Undefined
}

type loadSlot struct {
	slot  int
	check *fallback
}

func (n *loadSlot) eval(m *machine) value {
	if found := m.Slot(n.slot); found != nil {
		return found
	}
	return uninitialised(m, n.check)
}

type loadCell struct {
	cell  *value
	check *fallback
}

func (n *loadCell) eval(m *machine) value {
	if found := *n.cell; found != nil {
		return found
	}
	return uninitialised(m, n.check)
}

func scopeAt(m *machine, level int) *gojaabi.Scope {
	scope := m.Scope()
	for ; level > 0; level-- {
		scope = scope.Outer
	}
	return scope
}

type loadScoped struct {
	level, index int
	check        *fallback
}

func (n *loadScoped) eval(m *machine) value {
	if found := scopeAt(m, n.level).Values[n.index]; found != nil {
		return found
	}
	return uninitialised(m, n.check)
}

type scopedVariable struct {
	cell         *value // Nil unless it is known.
	level, index int
}

func (c *compiler) scopedVariable(o *operation) scopedVariable {
	return scopedVariable{c.cellOf(o), o.Level, o.N}
}

func (v *scopedVariable) place(m *machine) *value {
	if v.cell != nil {
		return v.cell
	}
	return &scopeAt(m, v.level).Values[v.index]
}

type storeScoped struct {
	scopedVariable
	value operand
	check *fallback
}

func (n *storeScoped) eval(m *machine) value {
	stored := n.value.peek(m)
	if stored == nil {
		stored = n.value.node.eval(m)
	}
	cell := n.place(m)
	if n.check != nil && *cell == nil {
		n.check.evaluate(m, stored)
	}
	*cell = stored
	return stored
}

// copyThis puts `this` in a scope as it is, which in a derived class's constructor is not initialised.
type copyThis struct{ level, index int }

func (n *copyThis) eval(m *machine) value {
	scopeAt(m, n.level).Values[n.index] = m.Slot(0)
	return m.Slot(0)
}

// store is for a variable in a slot or a scope.
func (c *compiler) store(t *tree) expression {
	plain := c.plainStore(t)
	if stored := t.operands[0]; isStep(stored) && c.reads(stored.operands[0], t.op) {
		return c.stepVariable(t.op, stored, false, plain)
	}
	return plain
}

func (c *compiler) plainStore(t *tree) expression {
	o, stored := t.op, c.operand(t.operands[0])
	if o.Opcode == gojaabi.StoreScoped {
		return &storeScoped{c.scopedVariable(o), stored, c.check(o)}
	}
	store := storeSlot{c.slotIn(o), stored}
	if check := c.check(o); check != nil {
		return &assignSlot{store, check}
	}
	return &store
}

type storeSlot struct {
	slot  int
	value operand
}

func (n *storeSlot) eval(m *machine) value {
	stored := n.value.peek(m)
	if stored == nil {
		stored = n.value.node.eval(m)
	}
	m.SetSlot(n.slot, stored)
	return stored
}

// assignSlot is storeSlot for a variable that must have been initialised.
type assignSlot struct {
	storeSlot
	check *fallback
}

func (n *assignSlot) eval(m *machine) value {
	stored := n.value.peek(m)
	if stored == nil {
		stored = n.value.node.eval(m)
	}
	if m.Slot(n.slot) == nil {
		n.check.evaluate(m, stored)
	}
	m.SetSlot(n.slot, stored)
	return stored
}

type boxThis struct{ *fallback }

func (n *boxThis) eval(m *machine) value {
	if !objects.IsObject(m.Slot(0)) {
		n.evaluate(m)
	}
	return nil
}

func (c *compiler) global(o *operation) expression {
	switch {
	case c.code.IsDynamic():
		return nil
	case o.Name == "undefined":
		return &constant{gojaabi.Undefined}
	case c.IsSandboxed:
		return nil
	}
	return &loadGlobal{global: c.Global, lexicals: c.Machine.GlobalScope(), lexicalCount: -1, cache: c.NewReadCache(objects.NameKey(o.Name)), fallback: c.fallback(o)}
}

type loadGlobal struct {
	global *objects.Object
	cache  objects.ReadCache

	// A script's let or const hides a property. lexical is its index or -1, while there are so many.
	lexicals              *gojaabi.Scope
	lexical, lexicalCount int
	*fallback
}

func (n *loadGlobal) eval(m *machine) value {
	if len(n.lexicals.Values) != n.lexicalCount {
		n.findLexical()
	}
	var found value
	if n.lexical >= 0 {
		found = n.lexicals.Values[n.lexical]
	} else {
		found = n.cache.Data(n.global)
	}
	if found == nil || gojaabi.IsUndefined(found) {
		return n.evaluate(m)
	}
	return found
}

func (n *loadGlobal) findLexical() {
	index, found := n.lexicals.Lookup(n.op.Name)
	n.lexical, n.lexicalCount = index, len(n.lexicals.Values)
	if !found {
		n.lexical = -1
	}
}

// block is for the start or end of a block, and gives nil if there is nothing to do. The tree's slot is the height before.
func (c *compiler) block(t *tree) expression {
	if t.is(gojaabi.CopyScope) {
		return expressionFunc(func(m *machine) value {
			m.RenewScope()
			return nil
		})
	}

	layout := t.op.Layout()
	switch {
	case t.is(gojaabi.EnterBlock) && layout.TakesOperand:
		return &enterBlock{layout, t.slot - 1}
	case t.is(gojaabi.EnterBlock) && (layout.HasScope || c.mayReadEarly(t.op, t.slot, layout.Slots)):
		return &enterBlock{layout, t.slot}
	case t.is(gojaabi.LeaveBlock) && layout.HasScope:
		return leaveScope{}
	}
	return nil
}

// mayReadEarly reports whether a block's variables must start empty. They need not if the
// code that runs straight on from its start gives each a value before it is mentioned.
func (c *compiler) mayReadEarly(enter *operation, first, count int) bool {
	const maxVariables = 64
	if count > maxVariables {
		return true
	}

	var initialised uint64
	for pc, joins := enter.PC+1, 0; initialised != 1<<count-1; pc++ {
		if pc == len(c.flow.Operations) {
			return true
		}
		switch o := &c.flow.Operations[pc]; {
		case o.Opcode == gojaabi.LoadSlot || o.Opcode == gojaabi.StoreSlot:
			variable := c.slotIn(o) - first
			if variable < 0 || variable >= count || initialised&(1<<variable) != 0 {
				continue
			}
			if o.Opcode == gojaabi.LoadSlot || o.Is(gojaabi.Checked) || pc < joins {
				return true
			}
			initialised |= 1 << variable
		case isJump(o) || o.Opcode == gojaabi.NextOrJump:
			joins = max(joins, o.Target())
		case o.Opcode == gojaabi.Plain || o.Opcode == gojaabi.LeaveBlock || !isExpression(o) && o.Opcode != gojaabi.Return:
			return true
		}
	}
	return false
}

type enterBlock struct {
	layout gojaabi.ScopeLayout
	first  int
}

func (n *enterBlock) eval(m *machine) value {
	if n.layout.HasScope {
		scope := interpreter.OpenScope(m, &n.layout)
		if n.layout.TakesOperand {
			scope.Values[0] = m.Slot(n.first)
		}
	}
	for slot := n.first; slot < n.first+n.layout.Slots; slot++ {
		m.SetSlot(slot, nil)
	}
	return nil
}

type leaveScope struct{}

func (leaveScope) eval(m *machine) value {
	left := m.Scope()
	m.SetScope(left.Outer)
	m.Recycle(left)
	return nil
}
