package optimize

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// intrinsics is the built-in methods whose calls have nodes of their own. Each of those
// checks that the method is still the original.
type intrinsics struct {
	charCodeAt, push, slice, call, apply func() *goja.Object
	math                                 map[string]func() *goja.Object // Once there is a Math.
	typedLength                          *goja.Object                   // The getter, once there are typed arrays.
}

func (i *intrinsics) init(r *objects.Realm) {
	i.charCodeAt = r.StringPrototype.Keep(objects.NameKey("charCodeAt"))
	i.push = r.ArrayPrototype.Keep(objects.NameKey("push"))
	i.slice = r.ArrayPrototype.Keep(objects.NameKey("slice"))
	r.Global.Amend(objects.NameKey("Math"), func(namespace value) { i.math = keepMath(r.Adopt(namespace.(*goja.Object))) })
	i.call = r.FunctionPrototype.Keep(objects.NameKey("call"))
	i.apply = r.FunctionPrototype.Keep(objects.NameKey("apply"))
	r.AmendTypedArrays(func(prototype *objects.Object) {
		i.typedLength = gojaabi.DescriptorOf(prototype.Own(objects.NameKey("length"))).GetterFunc
	})
}

// intrinsic returns nil unless a call looks like that of one.
func (c *compiler) intrinsic(plain *methodCall, arguments []*tree) expression {
	switch name := plain.method.cache.Key().Name(); {
	case plain.spreads != nil:
	case name == "charCodeAt" && len(arguments) == 1:
		return &charCodeAt{*plain, c.intrinsics.charCodeAt(), plain.arguments[0].asNumber()}
	case name == "push" && len(arguments) == 1:
		return &arrayPush{*plain, c.intrinsics.push()}
	case name == "call" && len(arguments) > 0 && c.arguments.isVariable(arguments[0]):
		return c.arguments.slicing(&functionCall{*plain, c.intrinsics.call()}, c.intrinsics.slice())
	case name == "call" && len(arguments) > 0:
		return &functionCall{*plain, c.intrinsics.call()}
	case name == "apply" && len(arguments) == 2 && c.arguments.isVariable(arguments[1]):
		return c.arguments.forwarding(plain, c.intrinsics.apply())
	default:
		return c.mathCall(plain)
	}
	return nil
}

// finish calls a function with arguments that have been evaluated.
func (n *methodCall) finish(m *machine, function, receiver value, arguments ...value) value {
	base := m.Height()
	m.Push(function)
	m.Push(receiver)
	for _, argument := range arguments {
		m.Push(argument)
	}
	m.SetPC(n.callSite.pc)
	return n.callOther(function, base)
}

type charCodeAt struct {
	methodCall
	original value
	index    numberOperand
}

func (n *charCodeAt) eval(m *machine) value {
	unit, other := n.compute(m)
	return box(m, unit, other)
}

func (n *charCodeAt) compute(m *machine) (int64, value) {
	receiver := n.receiver.get(m)
	function := n.method.cache.Data(n.callSite.realm.StringPrototype)
	if !gojaabi.IsString(receiver) || !gojaabi.Identical(function, n.original) {
		return unbox(n.invoke(m, n.method.read(m, receiver), receiver))
	}

	index, other := n.index.fetch(m)
	if text, ok := gojaabi.AsASCII(receiver); ok && other == nil && uint64(index) < uint64(len(text)) {
		return int64(text[index]), nil
	}
	if text, _ := gojaabi.TextOf(receiver); other == nil && uint64(index) < uint64(text.Len()) {
		return int64(text.At(int(index))), nil
	}
	return unbox(n.finish(m, function, receiver, box(m, index, other)))
}

type arrayPush struct {
	methodCall
	original value
}

func (n *arrayPush) eval(m *machine) value {
	receiver := n.receiver.get(m)
	array := objects.ArrayOf(receiver)
	if array == nil || !gojaabi.Identical(n.method.cache.Data(&array.Object), n.original) {
		return n.invoke(m, n.method.read(m, receiver), receiver)
	}

	element := n.arguments[0].get(m)
	if _, ok := array.Storage(); !ok {
		return n.finish(m, n.original, receiver, element)
	}
	array.Append(element)
	return m.Integer(int64(array.Len()))
}

// functionCall is `f.call(…)`, whose operands are those of a call of f once the first is dropped.
type functionCall struct {
	methodCall
	original value
}

func (n *functionCall) eval(m *machine) value {
	receiver := n.receiver.get(m)
	return n.proceed(m, n.method.read(m, receiver), receiver)
}

func (n *functionCall) proceed(m *machine, function, receiver value) value {
	if !gojaabi.Identical(function, n.original) || !objects.IsCallable(receiver) {
		return n.invoke(m, function, receiver)
	}
	base := n.push(m, function, receiver)
	result := n.callOther(receiver, base+1)
	m.Truncate(base)
	return result
}
