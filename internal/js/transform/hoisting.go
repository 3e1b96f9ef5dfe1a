package transform

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"
)

// ifBranch walks a branch of an if statement. In sloppy code that may be a function
// declaration, which behaves as if it had a block to itself.
func (w *walker) ifBranch(branch ast.Statement) ast.Statement {
	if declaration, ok := branch.(*ast.FunctionDeclaration); ok && !w.current.strict && isHoistable(declaration) {
		branch = builder{declaration.Idx0()}.block(declaration)
	}
	return w.substatement(branch)
}

func isHoistable(declaration *ast.FunctionDeclaration) bool {
	return !declaration.Function.Async && !declaration.Function.Generator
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
		if ok && isHoistable(declaration) && !w.declares(declaration.Function.Name) {
			statements = slices.Insert(statements, i+1, w.hoist(declaration.Function.Name))
		}
	}
	return statements
}

func (w *walker) declares(name *ast.Identifier) (found bool) {
	for _, names := range w.current.scopes {
		names(func(other *ast.Identifier) { found = found || other.Name == name.Name })
	}
	return found || w.current.kind == evalBody && w.unit.site.ForbidsVar(name.Name)
}

// hoist declares the variable and returns a statement that sets it. The block's
// own binding hides the variable, so a function outside the block assigns it.
func (w *walker) hoist(name *ast.Identifier) ast.Statement {
	b, f := builder{name.Idx}, w.current
	f.variables = append(f.variables, &ast.VariableDeclaration{Var: b.at, List: []*ast.Binding{{Target: name}}})
	if f.kind == scriptBody {
		return b.statement(b.assign(b.member(b.name("globalThis"), name.Name.String()), name))
	}

	w.temporaries++
	setter, function := b.name("setter "+strconv.Itoa(w.temporaries)), b.arrow(b.assign(name, b.name("new value")))
	function.ParameterList = b.parameters("new value")
	f.setters = append(f.setters, b.declare(gojatoken.CONST, setter, function))
	return b.statement(b.call(setter, name))
}
