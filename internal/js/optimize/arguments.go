package optimize

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// Most functions that mention `arguments` only read its length or an element, or pass it to
// apply. So its variable stays empty until the object itself is needed.

type deferredArguments struct {
	compiler *compiler
	creation *operation
	slot     int
}

// findArguments does nothing unless the variable is the function's alone, and is never assigned to.
func (c *compiler) findArguments() {
	operations := c.flow.Operations
	at := slices.IndexFunc(operations, func(o operation) bool { return o.Opcode == gojaabi.NewArguments })
	if at < 0 || c.code.IsDynamic() || operations[at+1].Opcode != gojaabi.StoreSlot {
		return
	}
	slot := c.slotIn(&operations[at+1])
	for pc := at + 2; pc < len(operations); pc++ {
		if o := &operations[pc]; o.Opcode == gojaabi.StoreSlot && c.slotIn(o) == slot || o.Is(gojaabi.InSlot) {
			return
		}
	}
	c.arguments = &deferredArguments{c, &operations[at], slot}
}

// isVariable and isCreation are false if a is nil.
func (a *deferredArguments) isVariable(t *tree) bool {
	return a != nil && t.is(gojaabi.LoadSlot) && a.compiler.slotIn(t.op) == a.slot
}

func (a *deferredArguments) isCreation(t *tree) bool {
	return a != nil && t.is(gojaabi.StoreSlot) && t.op.PC == a.creation.PC+1
}

// An argumentsObject is a read of the variable.
type argumentsObject struct {
	realm       *realm
	creation    operation
	slot, level int
}

func (a *deferredArguments) at(o *operation) *argumentsObject {
	return &argumentsObject{a.compiler.realm, *a.creation, a.slot, a.compiler.flow.Depth(o.PC) - 1}
}

func (n *argumentsObject) isMade(m *machine) bool { return m.Slot(n.slot) != nil }

func (n *argumentsObject) eval(m *machine) value {
	if !n.isMade(m) {
		pc := m.PC()
		m.SetSlot(n.slot, n.realm.NewArguments(&n.creation, scopeAt(m, n.level)))
		m.SetPC(pc)
	}
	return m.Slot(n.slot)
}

// element is for an object that has not been made, and an index that it has.
func (n *argumentsObject) element(m *machine, index int) value {
	scope := scopeAt(m, n.level)
	if n.creation.Is(gojaabi.Mapped) && index < n.creation.N {
		return scope.Values[index]
	}
	return interpreter.GivenArguments(m, scope)[index]
}

func (a *deferredArguments) length(ofObject expression) expression {
	slot := a.slot
	return expressionFunc(func(m *machine) value {
		if m.Slot(slot) == nil {
			return m.Integer(int64(m.ArgumentCount()))
		}
		return ofObject.eval(m)
	})
}

func (a *deferredArguments) element(o *operation, read *getElement) expression {
	object, r, pc := a.at(o), a.compiler.realm, o.PC
	return expressionFunc(func(m *machine) value {
		index, key := read.key.fetch(m)
		switch {
		case key != nil || index < 0 || object.isMade(m):
		case index < int64(m.ArgumentCount()):
			return object.element(m, int(index))
		case !r.ObjectPrototype.HasElements():
			return gojaabi.Undefined
		}
		m.SetPC(pc)
		return r.GetElement(object.eval(m), box(m, index, key))
	})
}

// forwarding is `f.apply(x, arguments)`.
func (a *deferredArguments) forwarding(plain *methodCall, apply value) expression {
	object := plain.arguments[1].node.(*argumentsObject)
	return expressionFunc(func(m *machine) value {
		receiver := plain.receiver.get(m)
		function := plain.method.read(m, receiver)
		if !gojaabi.Identical(function, apply) || !objects.IsCallable(receiver) {
			return plain.invoke(m, function, receiver)
		}

		this := plain.arguments[0].get(m)
		m.SetPC(plain.callSite.pc)
		if object.isMade(m) {
			return objects.Invoke(apply.(*goja.Object), receiver, this, object.eval(m))
		}
		base := m.Reserve(m.ArgumentCount() + 2)
		m.SetAt(base, receiver)
		m.SetAt(base+1, this)
		for i := range m.ArgumentCount() {
			m.SetAt(base+2+i, object.element(m, i))
		}
		return plain.callOther(receiver, base)
	})
}

// slicing is `slice.call(arguments)`, with or without a start that is a constant.
func (a *deferredArguments) slicing(plain *functionCall, slice value) expression {
	start, isConstant := int64(0), len(plain.arguments) == 1
	if len(plain.arguments) == 2 {
		if given, ok := plain.arguments[1].node.(*constant); ok {
			start, isConstant = gojaabi.AsInteger(given.value)
		}
	}
	if !isConstant || start < 0 {
		return plain
	}

	object := plain.arguments[0].node.(*argumentsObject)
	return expressionFunc(func(m *machine) value {
		receiver := plain.receiver.get(m)
		function := plain.method.read(m, receiver)
		if !gojaabi.Identical(function, plain.original) || !gojaabi.Identical(receiver, slice) || object.isMade(m) {
			return plain.proceed(m, function, receiver)
		}
		copied := object.realm.NewBlankArray(0, max(m.ArgumentCount()-int(start), 0))
		for i := int(start); i < m.ArgumentCount(); i++ {
			copied.Append(object.element(m, i))
		}
		return copied.Value()
	})
}
