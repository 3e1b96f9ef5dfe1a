package optimize

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// constantName returns the name that a key always is, if that is no index.
func constantName(key *tree) (unistring.String, bool) {
	if key.is(gojaabi.ToPropertyKey) {
		key = key.operands[0]
	}
	name, ok := gojaabi.AsASCII(key.constant())
	return unistring.String(name), ok && !objects.NameKey(unistring.String(name)).IsIndex()
}

func (c *compiler) getElement(t *tree) expression {
	if name, ok := constantName(t.operands[1]); ok {
		return c.getProperty(t.operands[0], name, t.op.PC)
	}
	node := &getElement{holder: c.operand(t.operands[0]), key: c.numberOperand(t.operands[1]), elementReader: elementReader{realm: c.realm, pc: t.op.PC}}
	if c.arguments.isVariable(t.operands[0]) {
		return c.arguments.element(t.op, node)
	}
	return node
}

func (c *compiler) elementKey(t *tree) expression {
	key, holder, pc := c.operand(t.operands[0]), t.slot, t.op.PC
	return expressionFunc(func(m *machine) value {
		given := key.get(m)
		m.SetPC(pc)
		return interpreter.KeyFor(m.Slot(holder), given)
	})
}

type getElement struct {
	holder operand
	key    numberOperand
	elementReader
}

func (n *getElement) eval(m *machine) value {
	holder := n.holder.peek(m)
	if holder == nil {
		holder = n.holder.node.eval(m)
	}
	var key value
	index, isInteger := gojaabi.AsInteger(n.key.peek(m))
	if !isInteger {
		index, key = n.key.fetch(m)
	}
	if key != nil {
		return n.readKeyed(m, holder, key)
	}
	if array := objects.ArrayOf(holder); array != nil {
		if element := array.At(index); element != nil {
			return element
		}
	}
	if integer, ok := n.typed.Integer(holder, index); ok {
		return m.Integer(integer)
	}
	integer, other := n.readIndexed(m, holder, index)
	return box(m, integer, other)
}

func (n *getElement) compute(m *machine) (int64, value) {
	holder := n.holder.peek(m)
	if holder == nil {
		holder = n.holder.node.eval(m)
	}
	var key value
	index, isInteger := gojaabi.AsInteger(n.key.peek(m))
	if !isInteger {
		index, key = n.key.fetch(m)
	}
	if key != nil {
		return unbox(n.readKeyed(m, holder, key))
	}
	if array := objects.ArrayOf(holder); array != nil {
		if element := array.At(index); element != nil {
			return unbox(element)
		}
	}
	if integer, ok := n.typed.Integer(holder, index); ok {
		return integer, nil
	}
	return n.readIndexed(m, holder, index)
}

// An elementReader reads a computed property of any value.
type elementReader struct {
	typed typedAccess
	realm *realm
	pc    int
}

func (r *elementReader) readIndexed(m *machine, holder value, index int64) (int64, value) {
	if r.typed.Type.IsFloat() {
		if number, ok := r.typed.Float(holder, index); ok {
			return unboxFloat(m, number)
		}
	}
	if text, ok := gojaabi.AsASCII(holder); ok && uint64(index) < uint64(len(text)) {
		return 0, gojaabi.Character(uint16(text[index]))
	}
	if o := objects.Plain(holder); o != nil && o.Element(index) != nil {
		return unbox(o.Element(index))
	}
	r.typed.learn(r.realm, holder)
	m.SetPC(r.pc)
	return unbox(r.realm.GetProperty(holder, objects.IndexKey(index)))
}

func (r *elementReader) readKeyed(m *machine, holder, key value) value {
	m.SetPC(r.pc)
	object, ok := holder.(*goja.Object)
	if !ok {
		return r.realm.GetElement(holder, key)
	}
	if o := objects.Of(object); o != nil {
		return gojaabi.OrUndefined(o.GetComputed(objects.KeyOf(key)))
	}
	return r.realm.GetProperty(holder, objects.KeyOf(key))
}

func (c *compiler) setElement(t *tree) expression {
	if name, ok := constantName(t.operands[1]); ok {
		return c.setProperty(t, name)
	}
	target, key := t.operands[0], t.operands[1]
	node := &setElement{value: c.numberOperand(t.operands[2]), realm: c.realm, pc: t.op.PC}
	node.strict, node.isDiscarded = t.op.Is(gojaabi.Strict), t.op.Is(gojaabi.Discard)
	if target.kind == tee && key.kind == tee && key.slot == target.slot+1 && key.operands[0].kind == elementKey {
		node.update = &elementUpdate{target.slot, key.operands[0].op.PC}
		target, key = target.operands[0], key.operands[0].operands[0]
	}
	node.target, node.key = c.operand(target), c.numberOperand(key)
	return node
}

// An elementUpdate is for `a[i] += b`, whose read finds the target in a slot and the key in the next.
type elementUpdate struct{ slot, pc int }

type setElement struct {
	target              operand
	key, value          numberOperand
	update              *elementUpdate // Nil for a plain assignment.
	typed               typedAccess
	realm               *realm
	strict, isDiscarded bool
	pc                  int
}

func (n *setElement) eval(m *machine) value {
	target := n.target.peek(m)
	if target == nil {
		target = n.target.node.eval(m)
	}
	var key value
	index, isInteger := gojaabi.AsInteger(n.key.peek(m))
	if !isInteger {
		index, key = n.key.fetch(m)
	}
	if n.update != nil {
		if key != nil {
			m.SetPC(n.update.pc)
			key = interpreter.KeyFor(target, key)
		}
		m.SetSlot(n.update.slot, target)
		m.SetSlot(n.update.slot+1, box(m, index, key))
	}
	if key != nil || n.typed.Type == 0 {
		stored := n.value.peek(m)
		if stored == nil {
			stored = n.value.node.eval(m)
		}
		return n.store(m, target, index, key, stored)
	}

	integer, other := n.value.fetch(m)
	if !n.typed.store(target, index, integer, other) {
		return n.store(m, target, index, nil, box(m, integer, other))
	}
	if n.isDiscarded {
		return nil
	}
	return box(m, integer, other)
}

func (n *setElement) store(m *machine, target value, index int64, key, stored value) value {
	m.SetPC(n.pc)
	if o := objects.Plain(target); o != nil && key != nil {
		o.SetComputed(objects.KeyOf(key), stored, n.strict)
	} else if key != nil {
		n.realm.SetElement(target, key, stored, n.strict)
	} else if array := objects.ArrayOf(target); array != nil {
		array.SetOwnIdx(index, stored, n.strict)
	} else {
		n.typed.learn(n.realm, target)
		n.realm.SetProperty(target, objects.IndexKey(index), stored, n.strict)
	}
	return stored
}

// A typedAccess is for the type of typed array that a place in the code has last met.
type typedAccess struct {
	gojaabi.Elements
	misses uint8
}

// learn also adopts an array of goja's, for the next time.
func (a *typedAccess) learn(r *realm, holder value) {
	const maxMisses = 50
	object, ok := holder.(*goja.Object)
	if ok && r.Adopt(object) == nil && a.misses < maxMisses {
		a.Elements = gojaabi.ElementsOf(holder)
		a.misses++
	}
}

// store takes the results of compute. It reports whether holder has such an element, and the value needs no conversion.
func (a *typedAccess) store(holder value, index, integer int64, other value) bool {
	if other == nil {
		return a.SetInteger(holder, index, integer)
	}
	number, ok := gojaabi.AsNumber(other)
	return ok && a.SetFloat(holder, index, number)
}
