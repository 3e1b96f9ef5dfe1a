package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"
)

// function instruments a function, which has the given name unless it has its own.
func (in *instrumenter) function(literal *ast.FunctionLiteral, name string) {
	if literal.Name != nil {
		name = in.ownName(literal.Name)
	}
	in.inFunction(name, in.functionStart(literal.Function), in.at(literal.Body.RightBrace), func() {
		in.parameters(literal.ParameterList)
		literal.Body.List = in.functionBody(literal.Body.List)
	})
}

func (in *instrumenter) arrow(arrow *ast.ArrowFunctionLiteral) {
	in.inFunction(in.name, in.at(arrow.Start), in.at(arrow.End-1), func() {
		in.parameters(arrow.ParameterList)
		switch body := arrow.Body.(type) {
		case *ast.BlockStatement:
			body.List = in.functionBody(body.List)
		case *ast.ExpressionBody:
			in.visit(&body.Expression)
			body.Expression = countBefore(body.Expression, in.current.Counter)
		}
	})
}

func (in *instrumenter) parameters(list *ast.ParameterList) {
	in.bindings(list.List)
	in.target(list.Rest)
}

func (in *instrumenter) class(class *ast.ClassLiteral) {
	className := in.name
	if class.Name != nil {
		className = in.ownName(class.Name)
	}
	in.visitAs("", &class.SuperClass)

	var instance, static []ast.ClassElement
	for _, element := range class.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			name := methodName(e.Kind, keyName(e.Key, e.Computed))
			if name == "constructor" && !e.Static {
				name = className
			}
			in.visitAs("", &e.Key)
			in.function(e.Body, name)
		case *ast.FieldDefinition:
			if e.Static {
				static = append(static, e)
			} else {
				instance = append(instance, e)
			}
		case *ast.ClassStaticBlock:
			static = append(static, e)
		}
	}

	in.initializer("<instance_members_initializer>", instance, func(counter int) {
		countInstances(class, instance, counter)
	})
	in.initializer("<static_initializer>", static, func(counter int) {
		var first ast.ClassElement = &ast.ClassStaticBlock{Block: builder{}.block(in.count(counter))}
		class.Body = slices.Insert(class.Body, 0, first)
	})
}

// initializer instruments some of a class's fields and blocks, which V8 reports as one function.
func (in *instrumenter) initializer(name string, elements []ast.ClassElement, addCounter func(int)) {
	if len(elements) == 0 {
		return
	}
	first := in.at(elements[0].Idx0())
	in.inFunction(name, first, in.elementEnd(elements[len(elements)-1]), func() {
		for _, element := range elements {
			switch e := element.(type) {
			case *ast.FieldDefinition:
				in.visitAs(keyName(e.Key, e.Computed), &e.Initializer)
				in.visitAs("", &e.Key)
			case *ast.ClassStaticBlock:
				e.Block.List = in.statements(e.Block.List)
			}
		}
		addCounter(in.current.Counter)
	})
}

// countInstances puts a counter in a field. Around an anonymous function it would take
// away the name, so a class that has only those gets one more.
func countInstances(class *ast.ClassLiteral, fields []ast.ClassElement, counter int) {
	for _, element := range fields {
		field := element.(*ast.FieldDefinition)
		if field.Initializer == nil {
			field.Initializer = &ast.UnaryExpression{Operator: gojatoken.VOID, Operand: countAlone(counter)}
			return
		}
		if !isAnonymous(field.Initializer) {
			field.Initializer = countBefore(field.Initializer, counter)
			return
		}
	}
	key := &ast.PrivateIdentifier{Identifier: *builder{}.name("counted instance")}
	class.Body = append(class.Body, &ast.FieldDefinition{Key: key, Initializer: countAlone(counter)})
}

func isAnonymous(value ast.Expression) bool {
	switch literal := value.(type) {
	case *ast.FunctionLiteral:
		return literal.Name == nil
	case *ast.ClassLiteral:
		return literal.Name == nil
	case *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// A report names an anonymous function after where it is put, such as "exports.parse".

func (in *instrumenter) ownName(name *ast.Identifier) string {
	text := name.Name.String()
	if text == "default" || in.unit.originalName == nil {
		return text
	}
	return in.unit.originalName(text)
}

func pathOf(target ast.Expression) string {
	switch e := target.(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.DotExpression:
		if e.Identifier.Name == "prototype" {
			return pathOf(e.Left)
		}
		return joinNames(pathOf(e.Left), e.Identifier.Name.String())
	case *ast.PrivateDotExpression:
		return joinNames(pathOf(e.Left), "#"+e.Identifier.Name.String())
	case *ast.BracketExpression:
		if key, ok := e.Member.(*ast.StringLiteral); ok {
			return joinNames(pathOf(e.Left), key.Value.String())
		}
		return joinNames(pathOf(e.Left), "<computed>")
	}
	return ""
}

func joinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func keyName(key ast.Expression, computed bool) string {
	if computed {
		return ""
	}
	switch key := key.(type) {
	case *ast.StringLiteral:
		return key.Value.String()
	case *ast.NumberLiteral:
		return key.Literal
	case *ast.PrivateIdentifier:
		return "#" + key.Name.String()
	}
	return ""
}

func methodName(kind ast.PropertyKind, key string) string {
	if key != "" && (kind == ast.PropertyKindGet || kind == ast.PropertyKindSet) {
		return string(kind) + " " + key
	}
	return key
}
