package optimize

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// literal is for the operations that make and fill an object, an array or a closure.
func (c *compiler) literal(t *tree) expression {
	if whole := c.wholeObject(t); whole != nil {
		return whole
	}

	r, pc := c.realm, t.op.PC
	switch t.op.Opcode {
	case gojaabi.InitProperty:
		target, stored, key := c.operand(t.operands[0]), c.operand(t.operands[1]), objects.NameKey(t.op.Name)
		return expressionFunc(func(m *machine) value {
			object := target.get(m)
			objects.Plain(object).Put(key, stored.get(m))
			return object
		})
	case gojaabi.DefineProperty:
		return &defineField{c.operand(t.operands[0]), c.operand(t.operands[1]), objects.NewDefineCache(objects.NameKey(t.op.Name)), pc}
	case gojaabi.SpreadProperties:
		target, source := c.operand(t.operands[0]), c.operand(t.operands[1])
		return expressionFunc(func(m *machine) value {
			object, spread := target.get(m), source.get(m)
			m.SetPC(pc)
			objects.Plain(object).CopyFrom(spread)
			return object
		})
	case gojaabi.AppendSpread:
		target, source := c.operand(t.operands[0]), c.operand(t.operands[1])
		return expressionFunc(func(m *machine) value {
			array, spread := target.get(m), source.get(m)
			m.SetPC(pc)
			r.AppendSpread(objects.ArrayOf(array), spread)
			return array
		})
	case gojaabi.NewArray, gojaabi.AppendElement:
		return c.array(t)
	case gojaabi.NewFunction:
		node := &newClosure{code: c.code, child: c.code.Instruction(pc).(*interpreter.NewFunction).Child, home: -1}
		if len(t.operands) > 0 {
			node.home = t.operands[0].slot
		}
		return node
	}
	return nil
}

// wholeObject returns nil unless a tree is an object literal of named values, or the start of one.
func (c *compiler) wholeObject(t *tree) expression {
	var names []unistring.String
	var values []*tree
	slot := -1
	for ; !t.is(gojaabi.NewObject); t = t.operands[0] {
		switch {
		case t.kind == tee: // A method needs its literal in a slot.
			slot = t.slot
		case t.is(gojaabi.InitProperty) || t.is(gojaabi.DefineMethod) && t.op.N == 1:
			names, values = append(names, t.op.Name), append(values, t.operands[1])
		default:
			return nil
		}
	}

	slices.Reverse(names)
	slices.Reverse(values)
	shape := c.ShapeOf(names)
	if shape == nil {
		return nil
	}
	return &objectLiteral{c.realm, shape, c.operands(values), slot}
}

// An objectLiteral is made at its full size, since nothing can see it before it is finished.
type objectLiteral struct {
	realm  *realm
	shape  *objects.Shape
	values []operand
	slot   int // Where its methods find it, or -1.
}

func (n *objectLiteral) eval(m *machine) value {
	object, slots := n.realm.NewLiteral(n.shape)
	if n.slot >= 0 {
		m.SetSlot(n.slot, object)
	}
	for i := range n.values {
		stored := n.values[i].peek(m)
		if stored == nil {
			stored = n.values[i].node.eval(m)
		}
		slots[i] = stored
	}
	return object
}

func (c *compiler) array(t *tree) expression {
	node := &arrayLiteral{realm: c.realm}
	var elements []*tree
	for ; t.is(gojaabi.AppendElement); t = t.operands[0] {
		elements = append(elements, t.operands[1])
	}
	slices.Reverse(elements)
	if t.is(gojaabi.NewArray) {
		node.room = t.op.N
	} else {
		node.start = c.expression(t)
	}
	node.elements = c.operands(elements)
	return node
}

type arrayLiteral struct {
	realm    *realm
	start    expression // Nil if the elements go into a new array.
	room     int
	elements []operand
}

func (n *arrayLiteral) eval(m *machine) value {
	var array *objects.Array
	if n.start == nil {
		array = n.realm.NewBlankArray(0, n.room)
	} else {
		array = objects.ArrayOf(n.start.eval(m))
	}
	for i := range n.elements {
		array.Append(n.elements[i].get(m))
	}
	return array.Value()
}

type defineField struct {
	target, value operand
	cache         objects.DefineCache
	pc            int
}

func (n *defineField) eval(m *machine) value {
	target, stored := n.target.get(m), n.value.get(m)
	m.SetPC(n.pc)
	n.cache.Define(target.(*goja.Object), stored)
	return target
}

type newClosure struct {
	code  *interpreter.Code
	child *interpreter.Child
	home  int // The slot of the object that it is a method of, or -1.
}

func (n *newClosure) eval(m *machine) value {
	if n.home < 0 {
		return n.code.NewClosure(n.child, nil)
	}
	return n.code.NewClosure(n.child, m.Slot(n.home).(*goja.Object))
}
