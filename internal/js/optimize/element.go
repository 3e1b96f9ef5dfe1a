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
	integer, other := n.readIndexed(m, holder, index)
	return box(m, integer, other)
}

func (n *getElement) compute(m *machine) (int64, value) {
	holder := n.holder.peek(m)
	if holder == nil {
		holder = n.holder.node.eval(m)
	}
	index, key := n.key.fetch(m)
	if key != nil {
		return unbox(n.readKeyed(m, holder, key))
	}
	if array := objects.ArrayOf(holder); array != nil {
		if element := array.At(index); element != nil {
			return unbox(element)
		}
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
	if integer, other, ok := r.typed.load(m, holder, index); ok {
		return integer, other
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
	return &setElement{
		target: c.operand(t.operands[0]), key: c.numberOperand(t.operands[1]), value: c.operand(t.operands[2]),
		realm: c.realm, strict: t.op.Is(gojaabi.Strict), pc: t.op.PC,
	}
}

type setElement struct {
	target, value operand
	key           numberOperand
	typed         typedAccess
	realm         *realm
	strict        bool
	pc            int
}

func (n *setElement) eval(m *machine) value {
	target := n.target.peek(m)
	if target == nil {
		target = n.target.node.eval(m)
	}
	index, key := n.key.fetch(m)
	stored := n.value.peek(m)
	if stored == nil {
		stored = n.value.node.eval(m)
	}

	m.SetPC(n.pc)
	if o := objects.Plain(target); o != nil && key != nil {
		o.SetComputed(objects.KeyOf(key), stored, n.strict)
	} else if key != nil {
		n.realm.SetElement(target, key, stored, n.strict)
	} else if array := objects.ArrayOf(target); array != nil {
		array.SetOwnIdx(index, stored, n.strict)
	} else if !n.typed.store(target, index, stored) {
		n.typed.learn(n.realm, target)
		n.realm.SetProperty(target, objects.IndexKey(index), stored, n.strict)
	}
	return stored
}

// A typedAccess is the kind of typed array that a place in the code has last met.
type typedAccess struct {
	kind   gojaabi.ElementKind
	class  elementClass
	misses uint8
}

type elementClass uint8

const (
	notTyped elementClass = iota
	int8s
	uint8s
	int16s
	uint16s
	int32s
	uint32s
	float32s
	float64s
)

var elementClasses = map[string]elementClass{
	"Int8Array": int8s, "Uint8Array": uint8s, "Int16Array": int16s, "Uint16Array": uint16s,
	"Int32Array": int32s, "Uint32Array": uint32s, "Float32Array": float32s, "Float64Array": float64s,
}

// learn also adopts an array of goja's, for the next time.
func (a *typedAccess) learn(r *realm, holder value) {
	const maxMisses = 50

	object, ok := holder.(*goja.Object)
	if ok && r.Adopt(object) == nil && a.misses < maxMisses {
		kind, name := gojaabi.ElementKindOf(holder)
		a.kind, a.class, a.misses = kind, elementClasses[name], a.misses+1
	}
}

// load gives the results of compute, if holder is of the kind and has the element.
func (a *typedAccess) load(m *machine, holder value, index int64) (integer int64, other value, ok bool) {
	var number float64
	switch a.class {
	case int8s:
		integer, ok = loadAs[int8, int64](a.kind, holder, index)
	case uint8s:
		integer, ok = loadAs[uint8, int64](a.kind, holder, index)
	case int16s:
		integer, ok = loadAs[int16, int64](a.kind, holder, index)
	case uint16s:
		integer, ok = loadAs[uint16, int64](a.kind, holder, index)
	case int32s:
		integer, ok = loadAs[int32, int64](a.kind, holder, index)
	case uint32s:
		integer, ok = loadAs[uint32, int64](a.kind, holder, index)
	case float32s:
		number, ok = loadAs[float32, float64](a.kind, holder, index)
		integer, other = unbox(m.Number(number))
	case float64s:
		number, ok = loadAs[float64, float64](a.kind, holder, index)
		integer, other = unbox(m.Number(number))
	}
	return integer, other, ok
}

func loadAs[T gojaabi.Element, Wide int64 | float64](kind gojaabi.ElementKind, holder value, index int64) (Wide, bool) {
	if place := gojaabi.ElementAt[T](holder, kind, index); place != nil {
		return Wide(*place), true
	}
	return 0, false
}

// store reports whether holder is of the kind and has the element, and the value needs no conversion.
func (a *typedAccess) store(holder value, index int64, stored value) bool {
	if a.class >= float32s {
		number, ok := gojaabi.AsNumber(stored)
		return ok && (a.class == float32s && storeAs(a.kind, holder, index, float32(number)) || a.class == float64s && storeAs(a.kind, holder, index, number))
	}

	integer, ok := gojaabi.AsInteger(stored)
	switch a.class {
	case int8s, uint8s:
		return ok && storeAs(a.kind, holder, index, uint8(integer))
	case int16s, uint16s:
		return ok && storeAs(a.kind, holder, index, uint16(integer))
	case int32s, uint32s:
		return ok && storeAs(a.kind, holder, index, uint32(integer))
	}
	return false
}

func storeAs[T gojaabi.Element](kind gojaabi.ElementKind, holder value, index int64, element T) bool {
	place := gojaabi.ElementAt[T](holder, kind, index)
	if place != nil {
		*place = element
	}
	return place != nil
}
