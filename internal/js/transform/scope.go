package transform

import "github.com/dop251/goja/ast"

type nameVisitor = func(*ast.Identifier)

// A scope lists the names that a block, loop or function declares. Few scopes
// are ever asked, so the names are not collected in advance.
type scope = func(nameVisitor)

func patternNames(target ast.Expression, visit nameVisitor) {
	switch target := target.(type) {
	case *ast.Identifier:
		visit(target)
	case *ast.AssignExpression:
		patternNames(target.Left, visit)
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			patternNames(element, visit)
		}
		patternNames(target.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			patternNames(property, visit)
		}
		patternNames(target.Rest, visit)
	case *ast.PropertyShort:
		visit(&target.Name)
	case *ast.PropertyKeyed:
		patternNames(target.Value, visit)
	}
}

func bindingNames(bindings []*ast.Binding, visit nameVisitor) {
	for _, binding := range bindings {
		patternNames(binding.Target, visit)
	}
}

func variableNames(declarations []*ast.VariableDeclaration, visit nameVisitor) {
	for _, declaration := range declarations {
		bindingNames(declaration.List, visit)
	}
}

// lexicalNames visits what a statement declares in its own block.
func lexicalNames(statement ast.Statement, visit nameVisitor) {
	switch statement := statement.(type) {
	case *ast.LexicalDeclaration:
		bindingNames(statement.List, visit)
	case *ast.ClassDeclaration:
		visit(statement.Class.Name)
	case *ast.FunctionDeclaration:
		visit(statement.Function.Name)
	}
}

func blockScope(statements []ast.Statement) scope {
	return func(visit nameVisitor) {
		for _, statement := range statements {
			lexicalNames(statement, visit)
		}
	}
}

func patternScope(target ast.Expression) scope {
	return func(visit nameVisitor) { patternNames(target, visit) }
}

// within runs body inside a scope, whose names hide imports and prevent the
// hoisting of functions from inner blocks.
func (w *walker) within(names scope, body func()) {
	outer := w.current.scopes
	w.current.scopes = append(outer, names)
	w.shadowing(names, body)
	w.current.scopes = outer
}

// shadowing runs body with the imports of the given names hidden.
func (w *walker) shadowing(names scope, body func()) {
	if len(w.imported) == 0 {
		body()
		return
	}

	var hidden []*ast.Identifier
	names(func(name *ast.Identifier) {
		if _, imported := w.imported[name.Name]; imported {
			w.imported[name.Name]++
			hidden = append(hidden, name)
		}
	})
	body()
	for _, name := range hidden {
		w.imported[name.Name]--
	}
}
