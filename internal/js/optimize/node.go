package optimize

import "github.com/gonode/gonode/internal/js/gojaabi"

// An expression is a node that gives a value.
type expression interface{ eval(*machine) value }

// A condition is a node that gives a truth.
type condition interface{ test(*machine) bool }

// A numeric node can give an integer without boxing it. The value is then nil.
type numeric interface {
	compute(*machine) (int64, value)
}

// An operand is an expression that is often a constant or a variable, and can then be read without a call.
type operand struct {
	cell *value // Where the value is, or nil if it is in slot.
	slot int
	node expression
}

// nothing is the cell of an operand that must be evaluated.
var nothing value

// peek gives nil if the node must be evaluated. The hottest nodes do that themselves, where
// get would cost them a call.
func (o *operand) peek(m *machine) value {
	if o.cell != nil {
		return *o.cell
	}
	return m.Slot(o.slot)
}

func (o *operand) get(m *machine) value {
	if known := o.peek(m); known != nil {
		return known
	}
	return o.node.eval(m)
}

// A numberOperand is one of an operator that is quick for integers.
type numberOperand struct {
	operand
	number numeric // Nil unless the node is one.
}

// fetch gives an integer unboxed, with a nil value.
func (o *numberOperand) fetch(m *machine) (integer int64, other value) {
	if o.number != nil {
		return o.number.compute(m)
	}
	other = o.peek(m)
	if other == nil {
		other = o.node.eval(m)
	}
	if integer, ok := gojaabi.AsInteger(other); ok {
		return integer, nil
	}
	return 0, other
}

// unbox turns a value into the results of compute.
func unbox(v value) (int64, value) {
	if integer, ok := gojaabi.AsInteger(v); ok {
		return integer, nil
	}
	return 0, v
}

// box is its inverse.
func box(m *machine, integer int64, other value) value {
	if other != nil {
		return other
	}
	return m.Integer(integer)
}

// A fallback is the instruction that a node stands for.
type fallback struct {
	op          operation
	instruction gojaabi.Instruction
}

func (c *compiler) fallback(o *operation) *fallback { return &fallback{*o, c.code.Instruction(o.PC)} }

func (f *fallback) evaluate(m *machine, operands ...value) value {
	return f.op.EvaluateWith(f.instruction, m, operands...)
}

// A generic node leaves everything to its instruction.
type generic struct {
	*fallback
	operands []operand
}

func (n *generic) eval(m *machine) value {
	var room [4]value
	values := room[:0]
	for i := range n.operands {
		values = append(values, n.operands[i].get(m))
	}
	return n.evaluate(m, values...)
}

// An expressionFunc is a node that is not hot enough to deserve a type.
type expressionFunc func(*machine) value

func (f expressionFunc) eval(m *machine) value { return f(m) }

type conditionFunc func(*machine) bool

func (f conditionFunc) test(m *machine) bool { return f(m) }

type constant struct{ value value }

func (n *constant) eval(*machine) value { return n.value }
