package transform

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/stack"
)

// A walker makes every repair to a syntax tree in one pass.
type walker struct {
	unit     *unit
	current  *function
	usesCall bool
	failure  *SyntaxError

	// imported holds a module's imported bindings, each with the number of
	// enclosing scopes that declare the same name.
	imported map[unistring.String]int

	// requires holds the literal specifiers that a fileBody itself requires.
	requires []string

	// temporaries counts the variables that repairs have made up.
	temporaries int
}

type functionKind uint8

const (
	ordinaryFunction functionKind = iota
	asyncGenerator
	fileBody
	moduleBody
	scriptBody
	evalBody
)

// A function is what the walker knows of the innermost function.
type function struct {
	kind   functionKind
	strict bool
	awaits bool
	scopes []scope

	// variables and setters are added by repairs.
	variables []*ast.VariableDeclaration
	setters   []ast.Statement

	// inBody is set where the function's variables are in scope, and are its own.
	inBody bool

	// innerLabels has, for each outer label of a statement with several, the innermost
	// one. goja lets `continue` name only that.
	innerLabels map[unistring.String]unistring.String

	// superUses counts the uses of super walked so far.
	superUses int

	// branches counts the break and continue statements walked so far, and continues the latter.
	branches, continues int

	// isDead is set after a break or continue in a list that has a completion value.
	isDead bool
}

func newWalker(u *unit) *walker {
	return &walker{unit: u, current: &function{}}
}

func (w *walker) fail(at file.Idx, message string) {
	if w.failure == nil {
		w.failure = w.unit.errorAt(int(at)-1-w.unit.source.Prefix, message)
	}
}

func (w *walker) program(program *ast.Program) {
	w.functionBody(scriptBody, &ast.ParameterList{}, &program.Body, &program.DeclarationList)
}

// inFunction runs body inside a function, after walking its parameters.
func (w *walker) inFunction(f *function, parameters *ast.ParameterList, body func()) {
	outer := w.current
	f.strict = f.strict || outer.strict
	w.current = f
	w.within(func(visit nameVisitor) {
		bindingNames(parameters.List, visit)
		patternNames(parameters.Rest, visit)
	}, func() {
		w.bindings(parameters.List)
		w.target(parameters.Rest)
		f.inBody = f.kind != scriptBody && f.kind != evalBody
		body()
	})
	w.current = outer
}

func (w *walker) functionBody(kind functionKind, parameters *ast.ParameterList, body *[]ast.Statement, variables *[]*ast.VariableDeclaration) {
	statements := *body
	prologue, strict := directives(statements)
	f := &function{kind: kind, strict: strict}

	// Functions at the top level of a function count as variables.
	all := func(visit nameVisitor) {
		variableNames(*variables, visit)
		blockScope(statements)(visit)
	}
	lexical := func(visit nameVisitor) {
		for _, statement := range statements {
			if _, isFunction := statement.(*ast.FunctionDeclaration); !isFunction {
				lexicalNames(statement, visit)
			}
		}
	}

	w.inFunction(f, parameters, func() {
		w.shadowing(all, func() {
			f.scopes = append(f.scopes, lexical)
			w.each(statements)
			*body = slices.Insert(statements, prologue, f.setters...)
			*variables = append(*variables, f.variables...)
		})
	})
}

func (w *walker) block(block *ast.BlockStatement) {
	if block == nil {
		return
	}
	w.within(blockScope(block.List), func() { w.each(block.List) })
	block.List = w.hoistFunctions(block.List)
}

func (w *walker) bindings(bindings []*ast.Binding) {
	for _, binding := range bindings {
		w.target(binding.Target)
		binding.Initializer = w.namedValue(binding.Target, binding.Initializer)
	}
}

func (w *walker) statement(statement ast.Statement) ast.Statement {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		w.visit(&s.Expression)
	case *ast.VariableStatement:
		w.bindings(s.List)
	case *ast.LexicalDeclaration:
		w.bindings(s.List)
	case *ast.FunctionDeclaration:
		w.function(s.Function, stack.Function{})
	case *ast.ClassDeclaration:
		w.class(s.Class)
	case *ast.BlockStatement:
		w.block(s)
	case *ast.IfStatement:
		w.visit(&s.Test)
		w.guarded(&s.Test, func() { s.Consequent, s.Alternate = w.ifBranch(s.Consequent), w.ifBranch(s.Alternate) })
	case *ast.ReturnStatement:
		w.returnStatement(s)
	case *ast.ThrowStatement:
		w.visit(&s.Argument)
	case *ast.TryStatement:
		w.tryStatement(s)
	case *ast.SwitchStatement:
		w.switchStatement(s)
	case *ast.WhileStatement:
		w.visit(&s.Test)
		w.loopBody(&s.Test, &s.Body)
	case *ast.DoWhileStatement:
		s.Body = w.substatement(s.Body)
		w.visit(&s.Test)
	case *ast.WithStatement:
		w.visit(&s.Object)
		s.Body = w.substatement(s.Body)
	case *ast.ForStatement:
		w.forStatement(s)
	case *ast.ForInStatement:
		w.forEach(s.Into, &s.Source, &s.Body)
	case *ast.ForOfStatement:
		w.forEach(s.Into, &s.Source, &s.Body)
		w.current.awaits = w.current.awaits || s.Await
	case *ast.LabelledStatement:
		return w.labelled(s)
	case *ast.BranchStatement:
		return w.branch(s)
	}
	return statement
}

// substatement walks the body of a loop, branch or label. An import or export cannot be
// one, and by now shows only as an empty statement where the source has no semicolon.
func (w *walker) substatement(body ast.Statement) ast.Statement {
	if empty, ok := body.(*ast.EmptyStatement); ok {
		offset := min(int(empty.Semicolon)-1-w.unit.source.Prefix, len(w.unit.code))
		if word := firstToken(w.unit.code[offset:]); word == "import" || word == "export" {
			w.fail(empty.Semicolon, "Unexpected token '"+word+"'")
		}
	}
	return w.statement(body)
}

func (w *walker) catch(clause *ast.CatchStatement) {
	// A parameter that is a plain name does not prevent hoisting.
	enter := w.within
	if _, isName := clause.Parameter.(*ast.Identifier); isName {
		enter = w.shadowing
	}
	enter(patternScope(clause.Parameter), func() {
		w.target(clause.Parameter)
		w.block(clause.Body)
	})
}

func (w *walker) returnStatement(s *ast.ReturnStatement) {
	w.visit(&s.Argument)
	if w.current.kind == moduleBody {
		w.fail(s.Return, "Illegal return statement")
	} else if w.current.kind == asyncGenerator && s.Argument != nil {
		s.Argument = &ast.AwaitExpression{Await: s.Return, Argument: s.Argument}
	}
}

func (w *walker) switchStatement(s *ast.SwitchStatement) {
	w.visit(&s.Discriminant)
	w.within(func(visit nameVisitor) {
		for _, clause := range s.Body {
			blockScope(clause.Consequent)(visit)
		}
	}, func() {
		for _, clause := range s.Body {
			w.visit(&clause.Test)
			w.each(clause.Consequent)
		}
	})
	for _, clause := range s.Body {
		clause.Consequent = w.hoistFunctions(clause.Consequent)
	}
}

func (w *walker) forStatement(s *ast.ForStatement) {
	var lexical []*ast.Binding
	switch initializer := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		w.visit(&initializer.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		w.bindings(initializer.List)
	case *ast.ForLoopInitializerLexicalDecl:
		lexical = initializer.LexicalDeclaration.List
	}

	w.within(func(visit nameVisitor) { bindingNames(lexical, visit) }, func() {
		w.bindings(lexical)
		w.visit(&s.Test)
		w.visit(&s.Update)
		w.loopBody(&s.Test, &s.Body)
	})
}

func (w *walker) forEach(into ast.ForInto, source *ast.Expression, body *ast.Statement) {
	var lexical ast.Expression
	switch into := into.(type) {
	case *ast.ForIntoVar:
		w.bindings([]*ast.Binding{into.Binding})
	case *ast.ForIntoExpression:
		w.target(into.Expression)
	case *ast.ForDeclaration:
		lexical = into.Target
	}

	w.within(patternScope(lexical), func() {
		w.target(lexical)
		w.visit(source)
		*body = w.substatement(*body)
	})
}

func (w *walker) labelled(outermost *ast.LabelledStatement) ast.Statement {
	innermost := outermost
	for {
		inner, ok := innermost.Statement.(*ast.LabelledStatement)
		if !ok {
			break
		}
		innermost = inner
	}

	if innermost != outermost {
		outer := w.current.innerLabels
		defer func() { w.current.innerLabels = outer }()
		w.current.innerLabels = make(map[unistring.String]unistring.String)
		maps.Copy(w.current.innerLabels, outer)
		for label := outermost; label != innermost; label = label.Statement.(*ast.LabelledStatement) {
			w.current.innerLabels[label.Label.Name] = innermost.Label.Name
		}
	}

	innermost.Statement = w.substatement(innermost.Statement)
	return outermost
}
