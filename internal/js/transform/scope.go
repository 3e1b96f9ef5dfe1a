package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
)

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

// hoistFunctions gives the functions declared in a block of sloppy code the
// variable that ECMAScript's Annex B adds to the enclosing function, and goja
// does not. It runs after the walker has left the block.
func (w *walker) hoistFunctions(statements []ast.Statement) []ast.Statement {
	if w.current.strict {
		return statements
	}
	for i := len(statements) - 1; i >= 0; i-- {
		declaration, ok := statements[i].(*ast.FunctionDeclaration)
		if ok && !declaration.Function.Async && !declaration.Function.Generator && !w.declares(declaration.Function.Name) {
			statements = slices.Insert(statements, i+1, w.hoist(declaration.Function.Name))
		}
	}
	return statements
}

func (w *walker) declares(name *ast.Identifier) (found bool) {
	for _, names := range w.current.scopes {
		names(func(other *ast.Identifier) { found = found || other.Name == name.Name })
	}
	return found
}

// hoist declares the variable and returns a statement that sets it. The block's
// own binding hides the variable, so a function outside the block assigns it.
func (w *walker) hoist(name *ast.Identifier) ast.Statement {
	b, f := builder{name.Idx}, w.current
	f.variables = append(f.variables, &ast.VariableDeclaration{Var: b.at, List: []*ast.Binding{{Target: name}}})
	if f.kind == scriptBody {
		return b.statement(b.assign(b.member(b.name("globalThis"), name.Name.String()), name))
	}

	setter := b.name("set " + name.Name.String())
	f.setters = append(f.setters, &ast.FunctionDeclaration{Function: &ast.FunctionLiteral{
		Function:      b.at,
		Name:          setter,
		ParameterList: b.parameters("new value"),
		Body:          b.block(b.statement(b.assign(name, b.name("new value")))),
	}})
	return b.statement(b.call(setter, name))
}
