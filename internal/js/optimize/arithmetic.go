package optimize

import (
	"math"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

func (c *compiler) arithmetic(t *tree) expression {
	o := t.op
	if o.Opcode < gojaabi.Add || o.Opcode > gojaabi.ToNumeric || o.Opcode == gojaabi.Power {
		return nil
	}
	if chain := c.textChain(t); chain != nil {
		return chain
	}
	node := &arithmetic{opcode: o.Opcode, left: c.numberOperand(t.operands[0]), realm: c.realm, fallback: c.fallback(o)}
	node.hasConstant = true
	if len(t.operands) == 2 {
		node.right = c.numberOperand(t.operands[1])
		node.constant, node.hasConstant = gojaabi.AsInteger(t.operands[1].constant())
	}
	return node
}

func isExact(integer int64) bool { return uint64(integer+gojaabi.MaxInteger) <= 2*gojaabi.MaxInteger }

// An arithmetic node is any operator on numbers. One type serves all, so that the fetching
// of operands, which is most of the work, can be written out here.
type arithmetic struct {
	opcode      gojaabi.Opcode
	hasConstant bool // The right operand is that integer, which is 0 for a unary operator.
	constant    int64
	left, right numberOperand
	realm       *realm
	*fallback
}

func (n *arithmetic) eval(m *machine) value {
	integer, other := n.compute(m)
	if other != nil {
		return other
	}
	return m.Integer(integer)
}

func (n *arithmetic) compute(m *machine) (int64, value) {
	var a, b int64
	var left, right value
	if n.left.number != nil {
		a, left = n.left.number.compute(m)
	} else if known := n.left.peek(m); known != nil {
		a, left = unbox(known)
	} else {
		a, left = unbox(n.left.node.eval(m))
	}
	if n.hasConstant {
		b = n.constant
	} else if n.right.number != nil {
		b, right = n.right.number.compute(m)
	} else if known := n.right.peek(m); known != nil {
		b, right = unbox(known)
	} else {
		b, right = unbox(n.right.node.eval(m))
	}
	if left != nil || right != nil {
		return n.computeSlowly(m, a, left, b, right)
	}

	var result int64
	switch n.opcode {
	case gojaabi.Add:
		result = a + b
	case gojaabi.Subtract:
		result = a - b
	case gojaabi.Increment:
		result = a + 1
	case gojaabi.Decrement:
		result = a - 1
	case gojaabi.ToNumber, gojaabi.ToNumeric:
		return a, nil
	case gojaabi.Multiply:
		result = a * b
		if a != int64(int32(a)) || b != int64(int32(b)) || result == 0 && a|b < 0 {
			return n.computeFloats(m, float64(a), float64(b))
		}
	case gojaabi.Remainder:
		if a < 0 || b <= 0 {
			return n.computeFloats(m, float64(a), float64(b))
		}
		return a % b, nil
	case gojaabi.BitAnd:
		return int64(int32(a & b)), nil
	case gojaabi.BitOr:
		return int64(int32(a | b)), nil
	case gojaabi.BitXor:
		return int64(int32(a ^ b)), nil
	case gojaabi.BitNot:
		return int64(^int32(a)), nil
	case gojaabi.ShiftLeft:
		return int64(int32(a) << (b & 31)), nil
	case gojaabi.ShiftRight:
		return int64(int32(a) >> (b & 31)), nil
	case gojaabi.ShiftRightUnsigned:
		return int64(uint32(a) >> (b & 31)), nil
	default:
		return n.computeFloats(m, float64(a), float64(b))
	}
	if !isExact(result) {
		return unbox(m.Number(float64(result)))
	}
	return result, nil
}

// asFloat takes the results of compute.
func asFloat(integer int64, other value) (float64, bool) {
	if other == nil {
		return float64(integer), true
	}
	return gojaabi.AsNumber(other)
}

func (n *arithmetic) computeSlowly(m *machine, a int64, left value, b int64, right value) (int64, value) {
	x, isNumber := asFloat(a, left)
	if y, isNumberToo := asFloat(b, right); isNumber && isNumberToo {
		return n.computeFloats(m, x, y)
	}
	if n.opcode == gojaabi.Add {
		first, second := asText(a, left), asText(b, right)
		if first != nil && second != nil {
			m.SetPC(n.op.PC)
			return 0, n.realm.Concat(first, second)
		}
	}
	return n.leaveToInstruction(m, box(m, a, left), box(m, b, right))
}

func (n *arithmetic) leaveToInstruction(m *machine, left, right value) (int64, value) {
	if n.opcode >= gojaabi.BitNot {
		return unbox(n.evaluate(m, left))
	}
	return unbox(n.evaluate(m, left, right))
}

// asText gives nil for what is neither an integer nor a string.
func asText(integer int64, other value) value {
	switch {
	case other == nil:
		return gojaabi.Decimal(integer)
	case gojaabi.IsString(other):
		return other
	}
	return nil
}

func (n *arithmetic) computeFloats(m *machine, x, y float64) (int64, value) {
	var result float64
	switch n.opcode {
	case gojaabi.Add:
		result = x + y
	case gojaabi.Subtract:
		result = x - y
	case gojaabi.Multiply:
		result = x * y
	case gojaabi.Divide:
		result = x / y
	case gojaabi.Remainder:
		result = math.Mod(x, y)
	case gojaabi.Negate:
		result = -x
	case gojaabi.Increment:
		result = x + 1
	case gojaabi.Decrement:
		result = x - 1
	case gojaabi.ToNumber, gojaabi.ToNumeric:
		result = x
	default:
		return n.computeBits(m, x, y)
	}
	return unboxFloat(m, result)
}

// unboxFloat turns a number into the results of compute.
func unboxFloat(m *machine, number float64) (int64, value) {
	if integer, isWhole := gojaabi.Whole(number); isWhole {
		return integer, nil
	}
	return 0, m.Number(number)
}

// computeBits has the commonest use of a float with a bit operator, `x | 0`, and leaves the rest.
func (n *arithmetic) computeBits(m *machine, x, y float64) (int64, value) {
	if y == 0 && math.Abs(x) <= gojaabi.MaxInteger {
		switch n.opcode {
		case gojaabi.BitOr, gojaabi.ShiftRight:
			return int64(int32(int64(x))), nil
		case gojaabi.BitNot:
			return int64(^int32(int64(x))), nil
		case gojaabi.ShiftRightUnsigned:
			return int64(uint32(int64(x))), nil
		}
	}
	return n.leaveToInstruction(m, m.Number(x), m.Number(y))
}
