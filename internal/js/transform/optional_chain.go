package transform

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/js/engine"
)

// When an optional chain stops short, goja leaves on its operand stack whatever it
// had pushed for the calls that were skipped, as in `f?.(...args)` and `a?.b()()`.
// The enclosing expression then reads the wrong operands. So such a chain is
// rewritten as conditionals: `(t = f) == null ? undefined : t(...args)`.

// optionalChain returns use(chain), or an equal expression that gives skipped where
// the chain stops short.
func (w *walker) optionalChain(chain *ast.OptionalChain, use func(ast.Expression) ast.Expression, skipped ast.Expression) ast.Expression {
	w.visit(&chain.Expression)
	if !leaksOperands(chain) {
		return use(chain)
	}

	b := builder{chain.Idx0()}
	l := chainLowering{builder: b, walker: w}
	lowered := l.lower(chain.Expression, use, skipped)
	if w.current.inBody {
		w.current.variables = append(w.current.variables, l.temporaries...)
		return lowered
	}

	// Parameters and fields have no variables of their own, but cannot await either.
	arrow := b.arrow(lowered)
	arrow.DeclarationList = l.temporaries
	return b.call(arrow)
}

func (w *walker) deletion(e *ast.UnaryExpression) ast.Expression {
	chain, ok := e.Operand.(*ast.OptionalChain)
	if !ok {
		w.visit(&e.Operand)
		return e
	}
	return w.optionalChain(chain, func(operand ast.Expression) ast.Expression {
		e.Operand = operand
		return e
	}, &ast.BooleanLiteral{Idx: e.Idx, Value: true})
}

// visitCallee keeps a chain whole, since it also gives the receiver. If it stops
// short the call throws, and the stack does not matter.
func (w *walker) visitCallee(slot *ast.Expression) {
	if chain, ok := (*slot).(*ast.OptionalChain); ok {
		slot = &chain.Expression
	}
	w.visit(slot)
}

// links returns the places of a chain's expressions, from the whole to its start.
func links(chain *ast.Expression) (slots []*ast.Expression) {
	for slot := chain; ; {
		slots = append(slots, slot)
		slot = leftOf(*slot)
		if slot == nil {
			return slots
		}
	}
}

func leftOf(link ast.Expression) *ast.Expression {
	switch e := link.(type) {
	case *ast.Optional:
		return &e.Expression
	case *ast.DotExpression:
		return &e.Left
	case *ast.PrivateDotExpression:
		return &e.Left
	case *ast.BracketExpression:
		return &e.Left
	case *ast.CallExpression:
		return &e.Callee
	}
	return nil
}

// leaksOperands reports whether a chain can skip a call that spreads its arguments,
// or a call of a call's result.
func leaksOperands(chain *ast.OptionalChain) bool {
	pushed := false
	for _, link := range links(&chain.Expression) {
		switch e := (*link).(type) {
		case *ast.Optional:
			if pushed {
				return true
			}
		case *ast.CallExpression:
			pushed = pushed || slices.ContainsFunc(e.ArgumentList, isSpread) || isCall(e.Callee)
		}
	}
	return false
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

type chainLowering struct {
	builder
	walker      *walker
	temporaries []*ast.VariableDeclaration
}

// save returns an assignment of value to a new variable, and the variable.
func (l *chainLowering) save(value ast.Expression) (assignment, variable ast.Expression) {
	l.walker.temporaries++
	name := l.name("chain " + strconv.Itoa(l.walker.temporaries))
	l.temporaries = append(l.temporaries, &ast.VariableDeclaration{Var: l.at, List: []*ast.Binding{{Target: name}}})
	return l.assign(name, value), name
}

// lower takes out the first `?.` of a chain, and then the others.
func (l *chainLowering) lower(chain ast.Expression, use func(ast.Expression) ast.Expression, skipped ast.Expression) ast.Expression {
	slots := links(&chain)
	for i, slot := range slices.Backward(slots) {
		optional, ok := (*slot).(*ast.Optional)
		if !ok {
			continue
		}
		tested, value := l.save(optional.Expression)
		*slot = value
		if call, ok := (*slots[i-1]).(*ast.CallExpression); ok {
			l.keepReceiver(call, optional.Expression)
		}

		null := &ast.NullLiteral{Idx: l.at}
		return &ast.ConditionalExpression{
			Test:       &ast.BinaryExpression{Operator: gojatoken.EQUAL, Comparison: true, Left: tested, Right: null},
			Consequent: skipped,
			Alternate:  l.lower(chain, use, skipped),
		}
	}
	return use(chain)
}

// keepReceiver gives a call, whose callee is now a variable, the receiver that it had.
func (l *chainLowering) keepReceiver(call *ast.CallExpression, callee ast.Expression) {
	holder := leftOf(callee)
	if holder == nil || isCall(callee) {
		return
	}
	receiver := l.this()
	if _, isSuper := (*holder).(*ast.SuperExpression); !isSuper {
		*holder, receiver = l.save(*holder)
	}
	l.walker.usesCall = true
	call.ArgumentList = append([]ast.Expression{call.Callee, receiver}, call.ArgumentList...)
	call.Callee = l.name(engine.CallName)
}
