package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// When an optional chain stops short, goja leaves on its operand stack whatever it
// had pushed for the calls that were skipped, as in `f?.(...args)` and `a?.b()()`.
// The enclosing expression then reads the wrong operands. Returning from a function
// clears the stack, so such a chain is evaluated in an arrow function.

func (w *walker) optionalChain(chain *ast.OptionalChain) ast.Expression {
	suspensions := w.current.suspensions
	w.visit(&chain.Expression)
	if w.current.suspensions != suspensions || !leaksOperands(chain) {
		return chain
	}
	return builder{chain.Idx0()}.inArrow(chain)
}

// visitReference walks a callee or the operand of delete, where a chain stands for
// a property and not only for its value.
func (w *walker) visitReference(slot *ast.Expression) {
	if chain, ok := (*slot).(*ast.OptionalChain); ok {
		slot = &chain.Expression
	}
	w.visit(slot)
}

// leaksOperands reports whether a chain can skip a call that spreads its arguments,
// or a call of a call's result.
func leaksOperands(chain *ast.OptionalChain) bool {
	pushed := false
	for link := chain.Expression; ; {
		switch e := link.(type) {
		case *ast.Optional:
			if pushed {
				return true
			}
			link = e.Expression
		case *ast.DotExpression:
			link = e.Left
		case *ast.PrivateDotExpression:
			link = e.Left
		case *ast.BracketExpression:
			link = e.Left
		case *ast.CallExpression:
			pushed = pushed || slices.ContainsFunc(e.ArgumentList, isSpread) || isCall(e.Callee)
			link = e.Callee
		default:
			return false
		}
	}
}

func isSpread(argument ast.Expression) bool {
	_, ok := argument.(*ast.SpreadElement)
	return ok
}

func isCall(callee ast.Expression) bool {
	if optional, ok := callee.(*ast.Optional); ok {
		callee = optional.Expression
	}
	_, ok := callee.(*ast.CallExpression)
	return ok
}
