package optimize

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

func (c *compiler) property(t *tree) expression {
	if namesIndex(t.op) {
		return nil
	}
	switch o := t.op; o.Opcode {
	case gojaabi.GetProperty:
		return c.getProperty(t.operands[0], o.Name, o.PC)
	case gojaabi.GetElement, gojaabi.GetElementKeepingKey:
		return c.getElement(t)
	case gojaabi.SetProperty:
		return c.setProperty(t, o.Name)
	case gojaabi.SetElement:
		return c.setElement(t)
	case gojaabi.GetSuperProperty:
		return &getSuper{c.operand(t.operands[0]), c.operand(t.operands[1]), c.NewReadCache(objects.NameKey(o.Name)), c.fallback(o)}
	case gojaabi.LoadSuper:
		r := c.realm
		return expressionFunc(func(*machine) value { return r.Super() })
	case gojaabi.GetPrivate:
		return &getPrivate{c.operand(t.operands[0]), c.privateName(o)}
	case gojaabi.SetPrivate:
		return &setPrivate{c.operand(t.operands[0]), c.operand(t.operands[1]), c.privateName(o)}
	case gojaabi.RequireObjectCoercible:
		return &destructured{c.operand(t.operands[0]), c.fallback(o)}
	}
	return nil
}

// namesIndex is true for `a["0"]`, which goja compiles as a named property. No cache can hold that.
func namesIndex(o *operation) bool { return objects.NameKey(o.Name).IsIndex() }

// A reader reads one named property of any value.
type reader struct {
	cache objects.ReadCache
	realm *realm
	pc    int
}

func (c *compiler) reader(name unistring.String, pc int) reader {
	return reader{c.NewReadCache(objects.NameKey(name)), c.realm, pc}
}

func (r *reader) read(m *machine, holder value) value {
	m.SetPC(r.pc)
	if object, ok := holder.(*goja.Object); ok {
		return r.cache.Get(object)
	}
	if gojaabi.IsString(holder) && r.cache.Key().Name() != "length" {
		return r.cache.GetFrom(r.realm.StringPrototype, holder)
	}
	return r.realm.GetProperty(holder, r.cache.Key())
}

func (c *compiler) getProperty(holder *tree, name unistring.String, pc int) expression {
	if name != "length" {
		return &getProperty{c.operand(holder), c.reader(name, pc)}
	}
	length := &getLength{holder: c.operand(holder), reader: c.reader(name, pc)}
	if c.arguments.isVariable(holder) {
		return c.arguments.length(length)
	}
	return length
}

type getProperty struct {
	holder operand
	reader
}

func (n *getProperty) eval(m *machine) value {
	holder := n.holder.peek(m)
	if holder == nil {
		holder = n.holder.node.eval(m)
	}
	if found := n.cache.Own(objects.Plain(holder)); found != nil {
		return found
	}
	return n.read(m, holder)
}

type getLength struct {
	holder operand
	typed  objects.GetterCache
	reader
}

func (n *getLength) eval(m *machine) value {
	length, other := n.compute(m)
	return box(m, length, other)
}

func (n *getLength) compute(m *machine) (int64, value) {
	holder := n.holder.peek(m)
	if holder == nil {
		holder = n.holder.node.eval(m)
	}
	if array := objects.ArrayOf(holder); array != nil {
		return int64(array.Len()), nil
	}
	prototype, length := gojaabi.BareTypedArray(holder)
	if n.typed.Holds(prototype) {
		return int64(length), nil
	}
	if length, isString := gojaabi.LengthOf(holder); isString {
		return int64(length), nil
	}
	if found := n.cache.Own(objects.Plain(holder)); found != nil {
		return unbox(found)
	}
	if prototype != nil {
		n.typed.Learn(n.realm.Objects(), prototype, n.cache.Key(), n.realm.typedLength)
		if n.typed.Holds(prototype) {
			return int64(length), nil
		}
	}
	return unbox(n.read(m, holder))
}

// setProperty takes a tree whose first operand is the target, and whose last is the value.
func (c *compiler) setProperty(t *tree, name unistring.String) expression {
	strict := t.op.Is(gojaabi.Strict)
	return &setProperty{
		target: c.operand(t.operands[0]), value: c.operand(t.operands[len(t.operands)-1]),
		cache: c.NewWriteCache(objects.NameKey(name), strict), realm: c.realm, strict: strict, pc: t.op.PC,
	}
}

type setProperty struct {
	target, value operand
	cache         objects.WriteCache
	realm         *realm
	strict        bool
	pc            int
}

func (n *setProperty) eval(m *machine) value {
	target := n.target.peek(m)
	if target == nil {
		target = n.target.node.eval(m)
	}
	stored := n.value.peek(m)
	if stored == nil {
		stored = n.value.node.eval(m)
	}

	o := objects.Plain(target)
	if n.cache.Own(o, stored) {
		return stored
	}
	m.SetPC(n.pc)
	if object, ok := target.(*goja.Object); ok && o == nil {
		o = n.realm.Adopt(object)
	}
	if o != nil {
		n.cache.Set(o, stored)
	} else {
		n.realm.SetProperty(target, n.cache.Key(), stored, n.strict)
	}
	return stored
}

type getSuper struct {
	receiver, super operand
	cache           objects.ReadCache
	*fallback
}

func (n *getSuper) eval(m *machine) value {
	receiver, super := n.receiver.get(m), n.super.get(m)
	if o := objects.Plain(super); o != nil {
		m.SetPC(n.op.PC)
		return n.cache.GetFrom(o, receiver)
	}
	return n.evaluate(m, receiver, super)
}

type privateName struct {
	gojaabi.PrivateOperands
	*fallback
}

func (c *compiler) privateName(o *operation) privateName {
	return privateName{*gojaabi.Operands[gojaabi.PrivateOperands](o), c.fallback(o)}
}

// place returns nil unless holder is an object of ours that has the member.
func (p *privateName) place(m *machine, holder value) *value {
	o := objects.Plain(holder)
	if object, ok := holder.(*goja.Object); ok && o == nil {
		o = objects.Of(object)
	}
	if o == nil {
		return nil
	}

	scope := m.PrivateScope()
	for range p.Level {
		scope = scope.Outer
	}
	brand := scope.InstanceType
	if p.IsStatic {
		brand = scope.StaticType
	}
	switch members := o.Private(brand); {
	case members == nil:
		return nil
	case p.IsMethod:
		return &members.Methods[p.Idx]
	default:
		return &members.Fields[p.Idx]
	}
}

func (p *privateName) read(m *machine, holder value) value {
	if place := p.place(m, holder); place != nil && *place != nil && !gojaabi.IsDescriptor(*place) {
		return *place
	}
	return p.evaluate(m, holder)
}

type getPrivate struct {
	holder operand
	privateName
}

func (n *getPrivate) eval(m *machine) value { return n.read(m, n.holder.get(m)) }

type setPrivate struct {
	target, value operand
	privateName
}

func (n *setPrivate) eval(m *machine) value {
	target, stored := n.target.get(m), n.value.get(m)
	if place := n.place(m, target); place != nil && *place != nil && !n.IsMethod {
		*place = stored
	} else {
		n.evaluate(m, target, stored)
	}
	return stored
}

// destructured is the operand of an object pattern.
type destructured struct {
	value operand
	*fallback
}

func (n *destructured) eval(m *machine) value {
	checked := n.value.get(m)
	if gojaabi.IsNullish(checked) {
		n.evaluate(m, checked)
	}
	return checked
}
