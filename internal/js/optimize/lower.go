package optimize

import "github.com/gonode/gonode/internal/js/gojaabi"

// These turn trees into nodes, by how their values are used.

func (c *compiler) operand(t *tree) operand {
	result := operand{cell: &nothing, node: c.expression(t)}
	switch node := result.node.(type) {
	case *constant:
		result.cell = &node.value
	case *loadSlot:
		result.cell, result.slot = nil, node.slot
	case *loadCell:
		result.cell = node.cell
	}
	return result
}

func (c *compiler) operands(trees []*tree) []operand {
	list := make([]operand, len(trees))
	for i, t := range trees {
		list[i] = c.operand(t)
	}
	return list
}

func (c *compiler) numberOperand(t *tree) numberOperand { return c.operand(t).asNumber() }

func (o operand) asNumber() numberOperand {
	number, _ := o.node.(numeric)
	return numberOperand{o, number}
}

// appendEffects adds the parts of a tree that matter when its value is not wanted.
func (c *compiler) appendEffects(effects []expression, t *tree) []expression {
	switch {
	case t.kind == sequence || t.kind == followed || t.is(gojaabi.DropSecond):
		for _, part := range t.operands {
			effects = c.appendEffects(effects, part)
		}
		return effects
	case t.isLeaf() && !t.isChecked(), t.is(gojaabi.StartVariadic):
		return effects
	case t.kind == logicalTree && t.op.Opcode == gojaabi.JumpIfFalse:
		return append(effects, &conditional{c.condition(t.operands[0]), c.operand(t.operands[1]), c.undefined()})
	case t.kind == logicalTree && t.op.Opcode == gojaabi.JumpIfTrue:
		return append(effects, &conditional{c.condition(t.operands[0]), c.undefined(), c.operand(t.operands[1])})
	}
	if node := c.expression(t); node != nil {
		effects = append(effects, node)
	}
	return effects
}

func (c *compiler) undefined() operand { return c.operand(&tree{op: &undefinedOperation}) }

// expression returns nil only for a statement that does nothing.
func (c *compiler) expression(t *tree) expression {
	switch t.kind {
	case stackSlot:
		return &loadSlot{slot: t.slot}
	case tee:
		return &storeSlot{t.slot, c.operand(t.operands[0])}
	case sequence:
		return c.sequence(t)
	case followed:
		return &followedNode{c.operand(t.operands[0]), c.effectsOf(t.operands[1:])}
	case method:
		return c.operation(&tree{op: t.op, operands: append([]*tree{slotTree(t.slot)}, t.operands...)})
	case elementKey:
		return c.elementKey(t)
	case logicalTree:
		return &logical{t.op.Opcode, c.operand(t.operands[0]), c.operand(t.operands[1])}
	case conditionalTree:
		return &conditional{c.condition(t.operands[0]), c.operand(t.operands[1]), c.operand(t.operands[2])}
	case optionalChain:
		last := len(t.operands) - 1
		return &chain{c.effectsOf(t.operands[:last]), t.slot, c.operand(t.operands[last])}
	}
	return c.operation(t)
}

func (c *compiler) effectsOf(trees []*tree) (effects []expression) {
	for _, t := range trees {
		effects = c.appendEffects(effects, t)
	}
	return effects
}

func (c *compiler) sequence(t *tree) expression {
	if update := c.update(t); update != nil {
		return update
	}
	last := len(t.operands) - 1
	effects := c.effectsOf(t.operands[:last])
	if len(effects) == 0 {
		return c.expression(t.operands[last])
	}
	return &sequenceNode{effects, c.operand(t.operands[last])}
}

func (c *compiler) operation(t *tree) expression {
	if test := c.comparison(t); test != nil {
		return &truth{test}
	}
	for _, family := range [...]func(*tree) expression{c.variable, c.arithmetic, c.property, c.literal, c.call, c.loop, c.other} {
		if node := family(t); node != nil {
			return node
		}
	}
	if t.is(gojaabi.EnterBlock) || t.is(gojaabi.LeaveBlock) || c.arguments.isCreation(t) {
		return nil
	}
	return &generic{c.fallback(t.op), c.operands(t.operands)}
}

func (c *compiler) other(t *tree) expression {
	switch t.op.Opcode {
	case gojaabi.Constant:
		return &constant{t.constant()}
	case gojaabi.Hole:
		return &constant{}
	case gojaabi.StartVariadic:
		return &constant{gojaabi.VariadicMark()}
	case gojaabi.Spread:
		c.failed = true // It is on the stack, where it would take any number of slots.
		return &constant{}
	case gojaabi.DropSecond:
		return c.sequence(&tree{kind: sequence, operands: t.operands})
	case gojaabi.TypeOf:
		return &typeOf{c.operand(t.operands[0])}
	case gojaabi.ToString, gojaabi.ToPropertyKey:
		return &toString{c.operand(t.operands[0]), t.is(gojaabi.ToPropertyKey), c.fallback(t.op)}
	case gojaabi.Concatenate:
		return &concatenation{c.realm, c.operands(t.operands), t.op.PC}
	case gojaabi.Throw:
		thrown, pc := c.operand(t.operands[0]), t.op.PC
		return expressionFunc(func(m *machine) value {
			exception := thrown.get(m)
			m.SetPC(pc)
			panic(exception)
		})
	}
	return nil
}

type sequenceNode struct {
	effects []expression
	result  operand
}

func (n *sequenceNode) eval(m *machine) value {
	for _, effect := range n.effects {
		effect.eval(m)
	}
	return n.result.get(m)
}

type followedNode struct {
	result  operand
	effects []expression
}

func (n *followedNode) eval(m *machine) value {
	result := n.result.get(m)
	for _, effect := range n.effects {
		effect.eval(m)
	}
	return result
}

type logical struct {
	jump        gojaabi.Opcode
	left, right operand
}

func (n *logical) eval(m *machine) value {
	left := n.left.peek(m)
	if left == nil {
		left = n.left.node.eval(m)
	}

	var decides bool
	switch n.jump {
	case gojaabi.JumpIfFalse:
		decides = !gojaabi.Truthy(left)
	case gojaabi.JumpIfTrue:
		decides = gojaabi.Truthy(left)
	case gojaabi.JumpIfDefined:
		decides = !gojaabi.IsUndefined(left)
	default:
		decides = !gojaabi.IsNullish(left)
	}
	if decides {
		return left
	}
	if right := n.right.peek(m); right != nil {
		return right
	}
	return n.right.node.eval(m)
}

type conditional struct {
	condition       condition
	ifTrue, ifFalse operand
}

func (n *conditional) eval(m *machine) value {
	chosen := &n.ifFalse
	if n.condition.test(m) {
		chosen = &n.ifTrue
	}
	if result := chosen.peek(m); result != nil {
		return result
	}
	return chosen.node.eval(m)
}

type chain struct {
	start  []expression
	tested int
	rest   operand
}

func (n *chain) eval(m *machine) value {
	for _, effect := range n.start {
		effect.eval(m)
	}
	if gojaabi.IsNullish(m.Slot(n.tested)) {
		return gojaabi.Undefined
	}
	return n.rest.get(m)
}
