package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"
)

// visit instruments an expression, which may be nil.
func (in *instrumenter) visit(slot *ast.Expression) {
	switch e := (*slot).(type) {
	case *ast.BinaryExpression:
		in.binary(e)
	case *ast.ConditionalExpression:
		question, colon := in.operatorAfter(e.Test), in.operatorAfter(e.Consequent)
		in.visit(&e.Test)
		in.operand(&e.Consequent, question)
		in.operand(&e.Alternate, colon)
	case *ast.OptionalChain:
		in.chain(&e.Expression)
	case *ast.AwaitExpression:
		in.suspension(slot, &e.Argument)
	case *ast.YieldExpression:
		in.suspension(slot, &e.Argument)
	case *ast.FunctionLiteral:
		in.function(e, in.name)
	case *ast.ArrowFunctionLiteral:
		in.arrow(e)
	case *ast.ClassLiteral:
		in.class(e)
	case *ast.AssignExpression:
		name := pathOf(e.Left)
		in.target(e.Left)
		in.visitAs(name, &e.Right)
	case *ast.ObjectLiteral:
		in.properties(e.Value)
	case *ast.DotExpression:
		in.visit(&e.Left)
	case *ast.PrivateDotExpression:
		in.visit(&e.Left)
	case *ast.BracketExpression:
		in.visit(&e.Left)
		in.visit(&e.Member)
	case *ast.CallExpression:
		in.call(&e.Callee, e.ArgumentList)
	case *ast.NewExpression:
		in.call(&e.Callee, e.ArgumentList)
	case *ast.TemplateLiteral:
		in.call(&e.Tag, e.Expressions)
	case *ast.UnaryExpression:
		in.visit(&e.Operand)
	case *ast.SequenceExpression:
		in.visitAll(e.Sequence)
	case *ast.ArrayLiteral:
		in.visitAll(e.Value)
	case *ast.SpreadElement:
		in.visit(&e.Expression)
	case *ast.Optional:
		in.visit(&e.Expression)
	case *ast.ArrayPattern:
		in.visitAll(e.Elements)
		in.visit(&e.Rest)
	case *ast.ObjectPattern:
		in.properties(e.Properties)
		in.visit(&e.Rest)
	}
}

func (in *instrumenter) visitAll(expressions []ast.Expression) {
	for i := range expressions {
		in.visit(&expressions[i])
	}
}

// visitAs is visit where an anonymous function takes a name.
func (in *instrumenter) visitAs(name string, slot *ast.Expression) {
	outer := in.name
	in.name = name
	in.visit(slot)
	in.name = outer
}

// target instruments what is assigned to, which is itself never replaced.
func (in *instrumenter) target(target ast.Expression) { in.visitAs("", &target) }

func (in *instrumenter) call(callee *ast.Expression, arguments []ast.Expression) {
	in.visitAs("", callee)
	for i := range arguments {
		in.visitAs("", &arguments[i])
	}
}

func (in *instrumenter) binary(e *ast.BinaryExpression) {
	switch e.Operator {
	case gojatoken.LOGICAL_AND, gojatoken.LOGICAL_OR, gojatoken.COALESCE:
		operator := in.operatorAfter(e.Left)
		in.visit(&e.Left)
		in.operand(&e.Right, operator)
	default:
		in.visit(&e.Left)
		in.visit(&e.Right)
	}
}

// operand counts one that may be skipped. Its block starts at its operator.
func (in *instrumenter) operand(slot *ast.Expression, operator int) {
	counter := in.block(operator, in.operandEnd(*slot, operator))
	in.visit(slot)
	*slot = countBefore(*slot, counter)
}

// suspension counts the times that an await or yield goes on.
func (in *instrumenter) suspension(slot, argument *ast.Expression) {
	last := in.withSemicolon(in.operandEnd(*slot, in.at((*slot).Idx0())))
	if in.claim(last) {
		*slot = builder{}.opaque(countAfter(*slot, in.continuation(last)))
	}
	in.visit(argument)
}

// chain counts each link that follows a `?.`.
func (in *instrumenter) chain(whole *ast.Expression) {
	const operatorTokens = 2

	slots := links(whole)
	original := *whole
	var edits []func()
	for i, slot := range slots[:len(slots)-1] {
		left := leftOf(*slot)
		if _, optional := (*left).(*ast.Optional); !optional {
			continue
		}
		first, last := in.linkTokens(*slot)
		call, isCall := (*slot).(*ast.CallExpression)
		if isCall && len(call.ArgumentList) == 0 && isCalled(slots[:i]) {
			continue
		}
		counter := in.block(first-operatorTokens, last)
		edits = append(edits, func() {
			switch {
			case !isCall:
				*left = countAfter(*left, counter)
			case len(call.ArgumentList) == 0:
				*slot = countAfter(call, counter) // Any earlier, it would part the function from its receiver.
			default:
				argument := &call.ArgumentList[0]
				if spread, ok := (*argument).(*ast.SpreadElement); ok {
					argument = &spread.Expression
				}
				*argument = countBefore(*argument, counter)
			}
		})
	}
	in.visit(&original)
	for _, edit := range slices.Backward(edits) {
		edit()
	}
}

// isCalled reports whether the innermost of a chain's outer links calls what it is given.
func isCalled(outer []*ast.Expression) bool {
	for _, slot := range slices.Backward(outer) {
		if _, optional := (*slot).(*ast.Optional); !optional {
			_, calls := (*slot).(*ast.CallExpression)
			return calls
		}
	}
	return false
}

func (in *instrumenter) properties(properties []ast.Property) {
	for _, property := range properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			in.visitAs(p.Name.Name.String(), &p.Initializer)
		case *ast.PropertyKeyed:
			name := keyName(p.Key, p.Computed)
			in.visitAs("", &p.Key)
			if p.Kind != ast.PropertyKindValue {
				in.function(p.Value.(*ast.FunctionLiteral), methodName(p.Kind, name))
				continue
			}
			if !isAnonymous(p.Value) || p.Computed {
				name = joinNames(in.name, name)
			}
			in.visitAs(name, &p.Value)
		case *ast.SpreadElement:
			in.visit(&p.Expression)
		}
	}
}
