package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/js/engine"
)

// ContextName is the binding through which a ContextScript reaches its context.
// Outside the script it is a function that returns the scope to run in. Inside,
// the scope must give an object with these methods:
//
//	receiver(value)   the context's global for the real one or the scope, else value
//	indirectEval(f)   the context's eval for the real one, else f
//	probe()           makes the scope give undefined for an undeclared name
//	probed(value)     ends that, and returns value
const ContextName = "$$context"

// A ContextScript is global code whose free names and top-level declarations
// belong to a scope object instead of the real global.
type ContextScript struct {
	*engine.Script
	Strict bool

	// The script only assigns to these. The context must declare them first.
	Variables, Lexicals, Constants []string
}

// InContext compiles global code for a vm context.
func InContext(file File) (*ContextScript, error) {
	return withFallback(file, func(u *unit) (*ContextScript, error) {
		program, err := u.parseWithDynamicImports("", "")
		if err != nil {
			return nil, err
		}
		w := newWalker(u)
		w.inContext = true
		w.program(program)

		result := &ContextScript{}
		result.enclose(program)
		result.Script, err = u.compile(program, w)
		return result, err
	})
}

// enclose puts a program inside a `with` statement.
func (c *ContextScript) enclose(program *ast.Program) {
	b := builder{1}
	prologue, strict := directives(program.Body)
	c.Strict = strict
	variableNames(program.DeclarationList, collect(&c.Variables))
	program.DeclarationList = nil

	var functions []ast.Statement
	statements := program.Body[prologue:]
	for i, statement := range statements {
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			name := s.Function.Name
			c.Variables = append(c.Variables, name.Name.String())
			s.Function.Name = nil // It takes the variable's name, and calls itself through it.
			functions = append(functions, b.variable(name, s.Function))
			statements[i] = &ast.EmptyStatement{Semicolon: b.at}
		case *ast.ClassDeclaration:
			c.Lexicals = append(c.Lexicals, s.Class.Name.Name.String())
			statements[i] = b.variable(s.Class.Name, s.Class)
		case *ast.LexicalDeclaration:
			if s.Token == gojatoken.CONST {
				bindingNames(s.List, collect(&c.Constants))
			} else {
				bindingNames(s.List, collect(&c.Lexicals))
			}
			statements[i] = &ast.VariableStatement{Var: s.Idx, List: s.List}
		}
	}

	block := b.block(slices.Concat(program.Body[:prologue], functions, statements)...)
	var body ast.Statement = block
	if strict {
		// `with` is sloppy, so strict code needs a function of its own.
		if last, ok := block.List[len(block.List)-1].(*ast.ExpressionStatement); ok {
			block.List = append(block.List[:max(len(block.List)-1, prologue)], &ast.ReturnStatement{Return: b.at, Argument: last.Expression})
		}
		body = b.statement(b.call(&ast.ArrowFunctionLiteral{Start: b.at, End: b.at, ParameterList: b.parameters(), Body: block}))
	}
	program.Body = []ast.Statement{&ast.WithStatement{With: b.at, Object: b.call(b.name(ContextName)), Body: body}}
}

func collect(names *[]string) nameVisitor {
	return func(name *ast.Identifier) { *names = append(*names, name.Name.String()) }
}

func (b builder) context(method string, args ...ast.Expression) ast.Expression {
	return b.call(b.member(b.name(ContextName), method), args...)
}

func (w *walker) contextThis(this *ast.ThisExpression) ast.Expression {
	if !w.inContext {
		return this
	}
	return builder{this.Idx}.context("receiver", this)
}

// contextTypeof keeps `typeof undeclared` from throwing, as it would in a scope
// that claims to hold every name.
func (w *walker) contextTypeof(e *ast.UnaryExpression) ast.Expression {
	if _, isName := e.Operand.(*ast.Identifier); !w.inContext || !isName || e.Operator != gojatoken.TYPEOF {
		return e
	}
	b := builder{e.Idx}
	return b.context("probed", &ast.SequenceExpression{Sequence: []ast.Expression{b.context("probe"), e}})
}

// contextEval replaces a use of eval other than a direct call, which would run
// code in the real global scope.
func contextEval(name *ast.Identifier) ast.Expression {
	b := builder{name.Idx}
	return b.context("indirectEval", name)
}
