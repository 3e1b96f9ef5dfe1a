package transform

import (
	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/js/stack"
)

// visit walks an expression, which may be nil, and replaces it if need be.
func (w *walker) visit(slot *ast.Expression) {
	switch e := (*slot).(type) {
	case *ast.Identifier:
		*slot = w.importReference(e)
	case *ast.DotExpression:
		w.visit(&e.Left)
	case *ast.PrivateDotExpression:
		w.visit(&e.Left)
	case *ast.BracketExpression:
		w.visit(&e.Left)
		w.visit(&e.Member)
	case *ast.CallExpression:
		w.call(e)
	case *ast.NewExpression:
		w.refuseImport(e.Callee, "Cannot use new with import")
		w.visit(&e.Callee)
		w.visitAll(e.ArgumentList)
	case *ast.AssignExpression:
		w.target(e.Left)
		e.Right = w.namedValue(e.Left, e.Right)
	case *ast.BinaryExpression:
		w.visit(&e.Left)
		w.visit(&e.Right)
		switch e.Operator {
		case gojatoken.EXPONENT:
			*slot = power(e)
		case gojatoken.IN, gojatoken.INSTANCEOF:
			deferError(e)
		}
	case *ast.UnaryExpression:
		switch e.Operator {
		case gojatoken.INCREMENT, gojatoken.DECREMENT:
			w.target(e.Operand)
		case gojatoken.DELETE:
			*slot = w.deletion(e)
		default:
			w.visit(&e.Operand)
		}
	case *ast.SuperExpression:
		w.current.superUses++
	case *ast.ConditionalExpression:
		w.visit(&e.Test)
		w.visit(&e.Consequent)
		w.visit(&e.Alternate)
	case *ast.SequenceExpression:
		w.visitAll(e.Sequence)
	case *ast.ArrayLiteral:
		w.visitAll(e.Value)
	case *ast.ObjectLiteral:
		w.object(e)
	case *ast.SpreadElement:
		w.visit(&e.Expression)
	case *ast.Optional:
		// `(a?.b)?.()` means the same as `a?.b?.()`, and goja miscompiles the first.
		if inner, ok := e.Expression.(*ast.OptionalChain); ok {
			e.Expression = inner.Expression
		}
		w.visit(&e.Expression)
	case *ast.OptionalChain:
		*slot = w.optionalChain(e, func(value ast.Expression) ast.Expression { return value }, builder{e.Idx0()}.undefined())
	case *ast.TemplateLiteral:
		w.visit(&e.Tag)
		w.visitAll(e.Expressions)
	case *ast.RegExpLiteral:
		*slot = w.regExp(e)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		*slot = w.namedValue(nil, e)
	case *ast.ClassLiteral:
		w.class(e)
	case *ast.AwaitExpression:
		w.visit(&e.Argument)
		w.current.awaits = true
	case *ast.YieldExpression:
		w.visit(&e.Argument)
	}
}

func (w *walker) call(call *ast.CallExpression) {
	name, named := call.Callee.(*ast.Identifier)
	if named && name.Name == "require" && w.current.kind == fileBody && len(call.ArgumentList) == 1 {
		if specifier, ok := call.ArgumentList[0].(*ast.StringLiteral); ok {
			w.requires = append(w.requires, specifier.Value.String())
		}
	}

	// A direct eval is one only while its callee is the bare name.
	if w.isImport(call.Callee) {
		w.checkImportCall(call)
	} else if !named || name.Name != "eval" {
		w.visitCallee(&call.Callee)
	}
	w.visitAll(call.ArgumentList)
}

func (w *walker) visitAll(expressions []ast.Expression) {
	for i := range expressions {
		w.visit(&expressions[i])
	}
}

// target walks what is declared or assigned to, where a name is not a read.
func (w *walker) target(target ast.Expression) {
	switch t := target.(type) {
	case *ast.Identifier:
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			w.target(element)
		}
		w.target(t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			w.target(property)
		}
		w.target(t.Rest)
	case *ast.PropertyShort:
		w.visit(&t.Initializer)
	case *ast.PropertyKeyed:
		w.key(&t.Key, t.Computed)
		w.target(t.Value)
	case *ast.DotExpression:
		w.refuseImport(t.Left, "Invalid left-hand side in assignment")
		w.visit(&target)
	default:
		w.visit(&target)
	}
}

func (w *walker) key(key *ast.Expression, computed bool) {
	if computed {
		w.visit(key)
	} else if name, ok := (*key).(*ast.PrivateIdentifier); ok {
		w.restorePrivateName(name)
	}
}

// namedValue walks a value that, if it is an anonymous function, takes its name
// from a variable or a key.
func (w *walker) namedValue(name, value ast.Expression) ast.Expression {
	switch literal := value.(type) {
	case *ast.ArrowFunctionLiteral:
		w.arrow(literal, assignedLabel(name))
	case *ast.FunctionLiteral:
		w.function(literal, assignedLabel(name))
	default:
		w.visit(&value)
	}
	return value
}

func (w *walker) function(literal *ast.FunctionLiteral, label stack.Function) {
	w.label(literal, label)
	kind := ordinaryFunction
	if literal.Async && literal.Generator {
		// goja compiles the awaits of a plain generator. The interpreter knows this one by its text.
		kind, literal.Async = asyncGenerator, false
	}

	w.restoreSource(&literal.Source)
	w.shadowing(ownName(literal.Name), func() {
		w.functionBody(kind, literal.ParameterList, &literal.Body.List, &literal.DeclarationList)
	})
}

func ownName(name *ast.Identifier) scope {
	return func(visit nameVisitor) {
		if name != nil {
			visit(name)
		}
	}
}

func (w *walker) arrow(arrow *ast.ArrowFunctionLiteral, label stack.Function) {
	w.label(arrow, label)
	w.restoreSource(&arrow.Source)
	switch body := arrow.Body.(type) {
	case *ast.BlockStatement:
		w.functionBody(ordinaryFunction, arrow.ParameterList, &body.List, &arrow.DeclarationList)
	case *ast.ExpressionBody:
		f := &function{}
		w.inFunction(f, arrow.ParameterList, func() { w.visit(&body.Expression) })
		arrow.DeclarationList = append(arrow.DeclarationList, f.variables...)
	}
}

func (w *walker) object(object *ast.ObjectLiteral) {
	for i, property := range object.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			if value := w.importReference(&p.Name); value != ast.Expression(&p.Name) {
				key := builder{p.Name.Idx}.text(p.Name.Name.String())
				object.Value[i] = &ast.PropertyKeyed{Key: key, Kind: ast.PropertyKindValue, Value: value}
			}
		case *ast.PropertyKeyed:
			w.key(&p.Key, p.Computed)
			if p.Kind == ast.PropertyKindValue {
				p.Value = w.namedValue(literalKey(p.Key, p.Computed), p.Value)
			} else {
				w.function(p.Value.(*ast.FunctionLiteral), stack.Function{Owner: "Object"})
			}
		case *ast.SpreadElement:
			w.visit(&p.Expression)
		}
	}
}

func literalKey(key ast.Expression, computed bool) ast.Expression {
	if computed {
		return nil
	}
	return key
}

func (w *walker) class(class *ast.ClassLiteral) {
	w.restoreSource(&class.Source)
	wasStrict := w.current.strict
	w.current.strict = true

	w.shadowing(ownName(class.Name), func() {
		w.visit(&class.SuperClass)
		for _, element := range class.Body {
			switch e := element.(type) {
			case *ast.MethodDefinition:
				w.key(&e.Key, e.Computed)
				w.function(e.Body, methodLabel(class, e))
			case *ast.FieldDefinition:
				w.key(&e.Key, e.Computed)
				w.field(e)
			case *ast.ClassStaticBlock:
				w.functionBody(ordinaryFunction, &ast.ParameterList{}, &e.Block.List, &e.DeclarationList)
			}
		}
	})

	w.current.strict = wasStrict
}

// field walks an initializer. goja accepts super there only inside an arrow function.
func (w *walker) field(field *ast.FieldDefinition) {
	uses, inBody := w.current.superUses, w.current.inBody
	w.current.inBody = false
	field.Initializer = w.namedValue(literalKey(field.Key, field.Computed), field.Initializer)
	w.current.inBody = inBody
	if w.current.superUses != uses {
		field.Initializer = builder{field.Idx}.inArrow(field.Initializer)
	}
}
