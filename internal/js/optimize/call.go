package optimize

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

func (c *compiler) call(t *tree) expression {
	switch t.op.Opcode {
	case gojaabi.Call:
		if fused := c.methodCall(t); fused != nil {
			return fused
		}
		return &call{c.operand(t.operands[0]), c.operand(t.operands[1]), c.callSite(t, 2)}
	case gojaabi.New:
		return &construct{c.operand(t.operands[0]), c.callSite(t, 1)}
	case gojaabi.CallSuper:
		this := &c.flow.Operations[t.op.PC-1]
		c.failed = c.failed || this.Opcode != gojaabi.ResolveThis
		return &callSuper{c.callSite(t, 0), *this}
	}
	return nil
}

// A callSite is the arguments of a call.
type callSite struct {
	arguments []operand
	spreads   []int // For each argument, the position of the instruction that spreads it, or 0. Nil if none does.
	realm     *realm
	pc        int
}

// callSite takes the operands of a tree from the first on.
func (c *compiler) callSite(t *tree, first int) callSite {
	site := callSite{realm: c.realm, pc: t.op.PC}
	for i, argument := range t.operands[first:] {
		if argument.is(gojaabi.Spread) {
			if site.spreads == nil {
				site.spreads = make([]int, len(t.operands)-first)
			}
			site.spreads[i], argument = argument.op.PC, argument.operands[0]
		}
		site.arguments = append(site.arguments, c.operand(argument))
	}
	return site
}

// push puts the operands of the call on the stack, and returns their base.
func (s *callSite) push(m *machine, function, this value) int {
	if s.spreads != nil {
		return s.pushWithSpreads(m, function, this)
	}
	base := m.Reserve(len(s.arguments) + 2)
	m.SetAt(base, function)
	m.SetAt(base+1, this)
	for i := range s.arguments {
		argument := s.arguments[i].peek(m)
		if argument == nil {
			argument = s.arguments[i].node.eval(m)
		}
		m.SetAt(base+2+i, argument)
	}
	m.SetPC(s.pc)
	return base
}

func (s *callSite) pushWithSpreads(m *machine, function, this value) int {
	base := m.Height()
	m.Push(function)
	m.Push(this)
	for i := range s.arguments {
		argument := s.arguments[i].get(m)
		if s.spreads[i] == 0 {
			m.Push(argument)
		} else {
			m.SetPC(s.spreads[i])
			s.realm.PushSpread(argument)
		}
	}
	m.SetPC(s.pc)
	return base
}

// callOther calls what is not a plain closure.
func (s *callSite) callOther(function value, base int) value {
	if object, ok := function.(*goja.Object); ok && gojaabi.FamilyOf(object) == gojaabi.FunctionFamily {
		s.realm.Adopt(object) // Ours are quicker to call.
	}
	return s.realm.CallOnStack(base)
}

type call struct {
	this, function operand
	callSite
}

func (n *call) eval(m *machine) value {
	this := n.this.peek(m)
	if this == nil {
		this = n.this.node.eval(m)
	}
	function := n.function.peek(m)
	if function == nil {
		function = n.function.node.eval(m)
	}

	base := n.push(m, function, this)
	if closure := interpreter.PlainClosure(function); closure != nil {
		return closure.CallOnStack(m, base, nil)
	}
	if native := objects.NativeCall(function); native != nil {
		return objects.CallNative(m, native, base)
	}
	return n.callOther(function, base)
}

// methodCall returns nil unless a call is that of a named property, whose receiver then needs no slot.
func (c *compiler) methodCall(t *tree) expression {
	receiver, callee := t.operands[0], t.operands[1]
	if callee.kind != method || callee.op.Opcode != gojaabi.GetProperty || namesIndex(callee.op) {
		return nil
	}
	if receiver.kind == tee {
		receiver = receiver.operands[0]
	}
	node := &methodCall{c.operand(receiver), c.reader(callee.op.Name, callee.op.PC), c.callSite(t, 2)}
	if special := c.intrinsic(node, t.operands[2:]); special != nil {
		return special
	}
	return node
}

type methodCall struct {
	receiver operand
	method   reader
	callSite
}

func (n *methodCall) eval(m *machine) value {
	receiver := n.receiver.peek(m)
	if receiver == nil {
		receiver = n.receiver.node.eval(m)
	}
	o := objects.Plain(receiver)
	var function value
	if method := n.method.cache.Method(o); method != nil {
		function = method
	} else if own := n.method.cache.Own(o); own != nil {
		function = own
	} else {
		function = n.method.read(m, receiver)
	}
	base := n.push(m, function, receiver)
	if closure := interpreter.PlainClosure(function); closure != nil {
		return closure.CallOnStack(m, base, nil)
	}
	if native := objects.NativeCall(function); native != nil {
		return objects.CallNative(m, native, base)
	}
	return n.callOther(function, base)
}

// invoke is the rest of eval, once the function is known.
func (n *methodCall) invoke(m *machine, function, receiver value) value {
	return n.callOther(function, n.push(m, function, receiver))
}

type construct struct {
	class operand
	callSite
}

func (n *construct) eval(m *machine) value {
	return n.realm.NewOnStack(n.push(m, n.class.get(m), nil))
}

type callSuper struct {
	callSite
	this operation
}

func (n *callSuper) eval(m *machine) value {
	instance := n.realm.ConstructSuper(n.push(m, nil, nil))
	place := &m.Slots(0, 1)[0]
	if n.this.Is(gojaabi.InScope) {
		place = &scopeAt(m, n.this.Level).Values[n.this.N]
	}
	if *place != nil {
		panic(n.realm.NewError(objects.ReferenceError, "Super constructor may only be called once"))
	}
	*place = instance
	n.realm.InitializeThis(instance)
	return instance
}
