package optimize

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A mathFunction is one of Math's that costs less than a call. One that takes one argument ignores the second.
type mathFunction struct {
	arguments int
	compute   func(x, y float64) float64
}

var mathFunctions = map[string]mathFunction{
	"abs":   {1, func(x, _ float64) float64 { return math.Abs(x) }},
	"ceil":  {1, func(x, _ float64) float64 { return math.Ceil(x) }},
	"floor": {1, func(x, _ float64) float64 { return math.Floor(x) }},
	"sqrt":  {1, func(x, _ float64) float64 { return math.Sqrt(x) }},
	"trunc": {1, func(x, _ float64) float64 { return math.Trunc(x) }},
	"max":   {2, func(x, y float64) float64 { return max(x, y) }},
	"min":   {2, func(x, y float64) float64 { return min(x, y) }},
	"imul":  {2, func(x, y float64) float64 { return float64(toInt32(x) * toInt32(y)) }},
}

func toInt32(x float64) int32 {
	if math.Abs(x) <= gojaabi.MaxInteger {
		return int32(int64(x))
	}
	if wrapped := math.Mod(x, 1<<32); !math.IsNaN(wrapped) {
		return int32(int64(wrapped))
	}
	return 0
}

func keepMath(namespace *objects.Object) map[string]func() *goja.Object {
	kept := make(map[string]func() *goja.Object, len(mathFunctions))
	for name := range mathFunctions {
		kept[name] = namespace.Keep(objects.StringKey(name))
	}
	return kept
}

// mathCall returns nil unless a call looks like that of one.
func (c *compiler) mathCall(plain *methodCall) expression {
	name := plain.method.cache.Key().String()
	function, found := mathFunctions[name]
	if _, isGlobal := plain.receiver.node.(*loadGlobal); !found || !isGlobal || function.arguments != len(plain.arguments) {
		return nil
	}
	c.OriginalGlobal("Math") // The code may not have run yet.

	node := &mathCall{methodCall: *plain, function: function, original: c.intrinsics.math[name]()}
	node.first, node.second = plain.arguments[0].asNumber(), operand{cell: new(gojaabi.Integer(0))}.asNumber()
	if function.arguments == 2 {
		node.second = plain.arguments[1].asNumber()
	}
	return node
}

type mathCall struct {
	methodCall
	function      mathFunction
	original      value
	first, second numberOperand
}

func (n *mathCall) eval(m *machine) value {
	integer, other := n.compute(m)
	return box(m, integer, other)
}

func (n *mathCall) compute(m *machine) (int64, value) {
	receiver := n.receiver.get(m)
	function := n.method.read(m, receiver)
	if !gojaabi.Identical(function, n.original) {
		return unbox(n.invoke(m, function, receiver))
	}

	a, first := n.first.fetch(m)
	b, second := n.second.fetch(m)
	x, isNumber := asFloat(a, first)
	y, isNumberToo := asFloat(b, second)
	if !isNumber || !isNumberToo {
		arguments := [...]value{box(m, a, first), box(m, b, second)}
		return unbox(n.finish(m, function, receiver, arguments[:n.function.arguments]...))
	}
	return unboxFloat(m, n.function.compute(x, y))
}
