package transform

import (
	"github.com/dop251/goja/ast"

	"github.com/gonode/gonode/internal/lib/floats"
)

// power keeps goja from working out a constant `a ** b` with its own, inexact, function.
func power(e *ast.BinaryExpression) ast.Expression {
	base, baseKnown := numberIn(e.Left)
	exponent, exponentKnown := numberIn(e.Right)
	if !baseKnown || !exponentKnown {
		e.Left = builder{e.Idx0()}.opaque(e.Left)
		return e
	}

	return &ast.NumberLiteral{Idx: e.Idx0(), Value: floats.Pow(base, exponent)}
}

// deferError keeps goja from evaluating `in` or `instanceof` on a literal as it compiles, which
// would give the error its own wording and no position.
func deferError(e *ast.BinaryExpression) {
	switch e.Right.(type) {
	case *ast.NumberLiteral, *ast.StringLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		e.Right = builder{e.Right.Idx0()}.opaque(e.Right)
	}
}

func numberIn(e ast.Expression) (float64, bool) {
	if literal, ok := e.(*ast.NumberLiteral); ok {
		switch value := literal.Value.(type) {
		case int64:
			return float64(value), true
		case float64:
			return value, true
		}
	}
	return 0, false
}
