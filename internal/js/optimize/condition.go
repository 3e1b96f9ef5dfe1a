package optimize

import (
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

func (c *compiler) condition(t *tree) condition {
	switch {
	case t.kind == logicalTree && t.op.Opcode == gojaabi.JumpIfFalse:
		return &allOrAny{c.flatten(nil, t, gojaabi.JumpIfFalse), false}
	case t.kind == logicalTree && t.op.Opcode == gojaabi.JumpIfTrue:
		return &allOrAny{c.flatten(nil, t, gojaabi.JumpIfTrue), true}
	case t.kind == operationTree:
		if test := c.comparison(t); test != nil {
			return test
		}
	}
	return &isTruthy{c.operand(t), true}
}

func (c *compiler) flatten(parts []condition, t *tree, jump gojaabi.Opcode) []condition {
	if t.kind != logicalTree || t.op.Opcode != jump {
		return append(parts, c.condition(t))
	}
	return c.flatten(c.flatten(parts, t.operands[0], jump), t.operands[1], jump)
}

// comparison returns nil unless an operation gives a boolean.
func (c *compiler) comparison(t *tree) condition {
	switch o := t.op; o.Opcode {
	case gojaabi.Not:
		negated := c.condition(t.operands[0])
		if truthy, ok := negated.(*isTruthy); ok {
			return &isTruthy{truthy.value, !truthy.wanted}
		}
		return &not{negated}
	case gojaabi.Less, gojaabi.LessOrEqual, gojaabi.Greater, gojaabi.GreaterOrEqual:
		return &ordering{orders[o.Opcode], c.numberOperand(t.operands[0]), c.numberOperand(t.operands[1]), c.fallback(o)}
	case gojaabi.StrictlyEqual, gojaabi.LooselyEqual:
		return c.equality(t)
	case gojaabi.InstanceOf:
		return c.relation(t, c.InstanceOf)
	case gojaabi.In:
		return c.relation(t, c.In)
	}
	return nil
}

func (c *compiler) relation(t *tree, holds func(left, right value) bool) condition {
	left, right, pc := c.operand(t.operands[0]), c.operand(t.operands[1]), t.op.PC
	return conditionFunc(func(m *machine) bool {
		a, b := left.get(m), right.get(m)
		m.SetPC(pc)
		return holds(a, b)
	})
}

// constantIn is tree.constant, but knows the global undefined.
func (c *compiler) constantIn(t *tree) value {
	if t.is(gojaabi.LoadGlobal) && t.op.Name == "undefined" && !c.code.IsDynamic() {
		return gojaabi.Undefined
	}
	if t.kind == sequence && len(t.operands) == 2 && t.operands[0].constant() != nil { // void 0
		return t.operands[1].constant()
	}
	return t.constant()
}

func (c *compiler) equality(t *tree) condition {
	left, right, wanted := t.operands[0], t.operands[1], !t.op.Is(gojaabi.Negated)
	if c.constantIn(left) != nil {
		left, right = right, left
	}
	known, isStrict := c.constantIn(right), t.is(gojaabi.StrictlyEqual)
	text, isText := gojaabi.AsASCII(known)
	integer, isInteger := gojaabi.AsInteger(known)

	switch {
	case isText && left.is(gojaabi.TypeOf):
		return &hasType{c.operand(left.operands[0]), text, wanted}
	case !isStrict && gojaabi.IsNullish(known):
		return &isNullish{c.operand(left), wanted}
	case !isStrict:
		return &looselyEqual{c.operand(t.operands[0]), c.operand(t.operands[1]), wanted, t.op.PC}
	case gojaabi.IsUndefined(known):
		return &isUndefined{c.operand(left), wanted}
	case gojaabi.IsNull(known):
		return &isNull{c.operand(left), wanted}
	case isInteger:
		return &isIntegerConstant{c.numberOperand(left), integer, wanted}
	case isText:
		return &isTextConstant{c.operand(left), text, wanted}
	}
	return &strictlyEqual{c.operand(left), c.operand(right), wanted}
}

// truth makes a value of a condition.
type truth struct{ condition }

func (n *truth) eval(m *machine) value { return gojaabi.Boolean(n.test(m)) }

type not struct{ negated condition }

func (n *not) test(m *machine) bool { return !n.negated.test(m) }

// allOrAny is && or ||: the first part that gives the deciding truth ends it.
type allOrAny struct {
	parts    []condition
	deciding bool
}

func (n *allOrAny) test(m *machine) bool {
	for _, part := range n.parts {
		if part.test(m) == n.deciding {
			return n.deciding
		}
	}
	return !n.deciding
}

// Each test that follows is true when its answer is the one wanted.

type isTruthy struct {
	value  operand
	wanted bool
}

func (n *isTruthy) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	if truth, ok := gojaabi.AsBoolean(tested); ok {
		return truth == n.wanted
	}
	return (objects.IsObject(tested) || gojaabi.Truthy(tested)) == n.wanted
}

type isUndefined struct {
	value  operand
	wanted bool
}

func (n *isUndefined) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	return gojaabi.IsUndefined(tested) == n.wanted
}

type isNull struct {
	value  operand
	wanted bool
}

func (n *isNull) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	return gojaabi.IsNull(tested) == n.wanted
}

type isNullish struct {
	value  operand
	wanted bool
}

func (n *isNullish) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	return gojaabi.IsNullish(tested) == n.wanted
}

type isIntegerConstant struct {
	value    numberOperand
	constant int64
	wanted   bool
}

func (n *isIntegerConstant) test(m *machine) bool {
	if integer, ok := gojaabi.AsInteger(n.value.peek(m)); ok {
		return (integer == n.constant) == n.wanted
	}
	number, isNumber := asFloat(n.value.fetch(m))
	return (isNumber && number == float64(n.constant)) == n.wanted
}

type isTextConstant struct {
	value    operand
	constant string
	wanted   bool
}

func (n *isTextConstant) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	if text, ok := gojaabi.AsASCII(tested); ok {
		return (text == n.constant) == n.wanted
	}
	if length, isString := gojaabi.LengthOf(tested); !isString || length != len(n.constant) {
		return !n.wanted
	}
	text, _ := gojaabi.TextOf(tested)
	return (text.ASCII == n.constant) == n.wanted
}

type strictlyEqual struct {
	left, right operand
	wanted      bool
}

func (n *strictlyEqual) test(m *machine) bool {
	left := n.left.peek(m)
	if left == nil {
		left = n.left.node.eval(m)
	}
	right := n.right.peek(m)
	if right == nil {
		right = n.right.node.eval(m)
	}
	if objects.Plain(left) != nil {
		return gojaabi.Identical(left, right) == n.wanted
	}
	return objects.StrictlyEqual(left, right) == n.wanted
}

type looselyEqual struct {
	left, right operand
	wanted      bool
	pc          int
}

func (n *looselyEqual) test(m *machine) bool {
	left, right := n.left.get(m), n.right.get(m)
	if gojaabi.SameKind(left, right) {
		return objects.StrictlyEqual(left, right) == n.wanted
	}
	m.SetPC(n.pc)
	return left.Equals(right) == n.wanted
}

type hasType struct {
	value  operand
	name   string
	wanted bool
}

func (n *hasType) test(m *machine) bool {
	tested := n.value.peek(m)
	if tested == nil {
		tested = n.value.node.eval(m)
	}
	return (objects.TypeOf(tested) == n.name) == n.wanted
}

type typeOf struct{ value operand }

var typeNames = map[string]value{}

func init() {
	for _, name := range [...]string{"undefined", "object", "boolean", "number", "bigint", "string", "symbol", "function"} {
		typeNames[name] = goja.StringFromUTF16(utf16.Encode([]rune(name)))
	}
}

func (n *typeOf) eval(m *machine) value { return typeNames[objects.TypeOf(n.value.get(m))] }

// An order is the outcomes of a comparison for which an operator is true.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

var orders = map[gojaabi.Opcode]order{
	gojaabi.Less: less, gojaabi.LessOrEqual: less | equal, gojaabi.Greater: greater, gojaabi.GreaterOrEqual: greater | equal,
}

func orderOf[T int64 | float64 | string](a, b T) order {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return 0
}

type ordering struct {
	accepted    order
	left, right numberOperand
	*fallback
}

func (n *ordering) test(m *machine) bool {
	var left, right value
	a, isInteger := gojaabi.AsInteger(n.left.peek(m))
	if !isInteger {
		a, left = n.left.fetch(m)
	}
	b, isInteger := gojaabi.AsInteger(n.right.peek(m))
	if !isInteger {
		b, right = n.right.fetch(m)
	}
	if left == nil && right == nil {
		return orderOf(a, b)&n.accepted != 0
	}

	x, isNumber := asFloat(a, left)
	if y, isNumberToo := asFloat(b, right); isNumber && isNumberToo {
		return orderOf(x, y)&n.accepted != 0
	}
	first, isText := gojaabi.AsASCII(left)
	if second, isTextToo := gojaabi.AsASCII(right); isText && isTextToo {
		return orderOf(first, second)&n.accepted != 0
	}
	return gojaabi.Truthy(n.evaluate(m, box(m, a, left), box(m, b, right)))
}
