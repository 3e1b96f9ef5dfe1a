// Package number gives Math and Number the results of package floats, where goja's are inexact.
package number

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/floats"
)

// Repair takes effect for each function when a script first reads it.
func Repair(r *objects.Realm) {
	r.Global.Amend(objects.NameKey("Math"), func(object goja.Value) { repairMath(r.Adopt(object.(*goja.Object))) })
	objects.Wrap(objects.Member(r.Prototype("Number"), "toString"), toString)

	class := objects.Member(r.Prototype("Number"), "constructor")
	objects.Wrap(class, keepWhole)
	objects.Wrap(objects.Member(class, "parseInt"), keepWhole)
}

// keepWhole is for conversions, which give a float when they round to 2**53.
func keepWhole(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	return gojaabi.KeepWhole(original(call))
}

func repairMath(functions *objects.Object) {
	for name, function := range map[string]func(float64) float64{
		"sin": floats.Sin, "cos": floats.Cos, "tan": floats.Tan,
		"asin": floats.Asin, "acos": floats.Acos, "atan": floats.Atan,
		"sinh": floats.Sinh, "cosh": floats.Cosh, "tanh": floats.Tanh,
		"exp": floats.Exp, "log2": floats.Log2, "log10": floats.Log10,
	} {
		functions.Replace(name, func(call goja.FunctionCall) goja.Value {
			return gojaabi.Number(function(call.Argument(0).ToFloat()))
		})
	}
	for name, function := range map[string]func(a, b float64) float64{"pow": floats.Pow, "atan2": floats.Atan2} {
		functions.Replace(name, func(call goja.FunctionCall) goja.Value {
			return gojaabi.Number(function(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
		})
	}
}

// toString leaves decimals, and every error, to goja.
func toString(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if gojaabi.IsUndefined(call.Argument(0)) {
		return original(call)
	}
	number, isNumber := gojaabi.AsNumber(call.This)
	if !isNumber {
		number = original(goja.FunctionCall{This: call.This}).ToFloat() // Decimal digits lose nothing.
	}

	radix := call.Argument(0).ToInteger()
	if radix < 2 || radix > 36 || radix == 10 || math.IsNaN(number) || math.IsInf(number, 0) {
		return original(goja.FunctionCall{This: call.This, Arguments: []goja.Value{gojaabi.Number(float64(radix))}})
	}
	return gojaabi.ASCII(floats.FormatRadix(number, int(radix)))
}
