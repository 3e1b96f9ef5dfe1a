package transform

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	gojatoken "github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// A builder makes syntax nodes that claim one position in the source.
type builder struct {
	at file.Idx
}

func (b builder) name(name string) *ast.Identifier {
	return &ast.Identifier{Name: unistring.NewFromString(name), Idx: b.at}
}

func (b builder) text(value string) ast.Expression {
	return &ast.StringLiteral{Idx: b.at, Value: unistring.NewFromString(value)}
}

func (b builder) this() ast.Expression {
	return &ast.ThisExpression{Idx: b.at}
}

func (b builder) undefined() ast.Expression {
	return &ast.UnaryExpression{Operator: gojatoken.VOID, Idx: b.at, Operand: b.text("")}
}

func (b builder) member(object ast.Expression, name string) ast.Expression {
	return &ast.DotExpression{Left: object, Identifier: *b.name(name)}
}

func (b builder) call(callee ast.Expression, args ...ast.Expression) ast.Expression {
	return &ast.CallExpression{Callee: callee, ArgumentList: args, LeftParenthesis: b.at, RightParenthesis: b.at}
}

func (b builder) assign(target, value ast.Expression) ast.Expression {
	return &ast.AssignExpression{Operator: gojatoken.ASSIGN, Left: target, Right: value}
}

func (b builder) yield(value ast.Expression) ast.Expression {
	return &ast.YieldExpression{Yield: b.at, Argument: value}
}

func (b builder) parameters(names ...string) *ast.ParameterList {
	list := &ast.ParameterList{Opening: b.at, Closing: b.at}
	for _, name := range names {
		list.List = append(list.List, &ast.Binding{Target: b.name(name)})
	}
	return list
}

// arrow makes `() => value`.
func (b builder) arrow(value ast.Expression) *ast.ArrowFunctionLiteral {
	return &ast.ArrowFunctionLiteral{Start: b.at, End: b.at, ParameterList: b.parameters(), Body: &ast.ExpressionBody{Expression: value}}
}

// getter makes `() => name`.
func (b builder) getter(name string) ast.Expression {
	return b.arrow(b.name(name))
}

// inArrow makes `(() => value)()`.
func (b builder) inArrow(value ast.Expression) ast.Expression {
	return b.call(b.arrow(value))
}

func (b builder) statement(expression ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: expression}
}

func (b builder) block(statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: b.at, RightBrace: b.at, List: statements}
}

func (b builder) declare(keyword gojatoken.Token, target ast.BindingTarget, value ast.Expression) ast.Statement {
	return &ast.LexicalDeclaration{Idx: b.at, Token: keyword, List: []*ast.Binding{{Target: target, Initializer: value}}}
}

func (b builder) variable(target ast.BindingTarget, value ast.Expression) ast.Statement {
	return &ast.VariableStatement{Var: b.at, List: []*ast.Binding{{Target: target, Initializer: value}}}
}

// opaque has the value of an expression, but to goja's compiler it is neither a
// reference nor a constant.
func (b builder) opaque(value ast.Expression) ast.Expression {
	return &ast.SequenceExpression{Sequence: []ast.Expression{value}}
}
