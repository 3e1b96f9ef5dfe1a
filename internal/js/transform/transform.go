// Package transform turns source text into goja programs.
//
// Most files go straight through goja's parser. What goja cannot compile is
// repaired in the syntax tree, which keeps every position and the text of every
// function: async generators, imported bindings, regular expressions and
// functions declared in blocks. Import and export statements, which the parser
// does not know, are blanked out first. Only TypeScript and `using` pass through
// esbuild.
//
// Results are immutable and may be shared between runtimes and goroutines.
package transform

import (
	"errors"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/lib/coverage"
)

// ImportName is what the keyword becomes in `import()` and `import.meta`. It is
// as long as the keyword, so that no position moves.
const ImportName = "$$mprt"

// A File is source text and the name that stack traces give it.
type File struct {
	Name       string
	Text       string
	TypeScript bool

	// LineOffset and ColumnOffset place Text within a larger document.
	LineOffset, ColumnOffset int

	// Coverage, if set, is where the code is to count what runs. The result is then
	// for that recording's runtime alone.
	Coverage *coverage.Recording

	// Body, if set, is the body of a function within Text, and all that a report is to show.
	Body string
}

// Script compiles global code. The program refers to a global ImportName if it
// calls import().
func Script(file File) (*engine.Script, error) {
	return withFallback(file, func(u *unit) (*engine.Script, error) {
		program, err := u.parseWithDynamicImports("", "")
		if err != nil {
			return nil, err
		}
		u.addCounters(&program.Body, scriptBody)
		w := newWalker(u)
		w.program(program)
		return u.compile(program, w)
	})
}

// A Body is the compiled body of a function. Running its program gives a factory,
// and calling that with the function behind import() gives the function itself.
type Body struct {
	*engine.Script

	// Requires holds the specifiers that the top level passes to require.
	Requires []string
}

// Function compiles the body of a function, such as a CommonJS module.
func Function(file File, parameters ...string) (*Body, error) {
	prefix := "(" + ImportName + " => function (" + strings.Join(parameters, ", ") + ") {"
	return withFallback(file, func(u *unit) (*Body, error) {
		program, err := u.parseWithDynamicImports(prefix, "\n})")
		if err != nil {
			return nil, err
		}
		wrapper := wrappedFunction(program)
		if wrapper == nil {
			return nil, u.errorAt(u.firstUnmatchedBrace(), "Unexpected token '}'")
		}
		u.addCounters(&wrapper.Body.List, fileBody)
		w := newWalker(u)
		w.label(wrapper, stack.Function{Owner: "Object"})
		w.functionBody(fileBody, wrapper.ParameterList, &wrapper.Body.List, &wrapper.DeclarationList)
		script, err := u.compile(program, w)
		if err != nil {
			return nil, err
		}
		return &Body{script, w.requires}, nil
	})
}

// wrappedFunction returns the wrapper around a file's code, or nil if the code
// closed the wrapper early.
func wrappedFunction(program *ast.Program) *ast.FunctionLiteral {
	if len(program.Body) != 1 {
		return nil
	}
	statement, ok := program.Body[0].(*ast.ExpressionStatement)
	if !ok {
		return nil
	}
	expression := statement.Expression
	if factory, ok := expression.(*ast.ArrowFunctionLiteral); ok {
		expression = factory.Body.(*ast.ExpressionBody).Expression
	}
	function, _ := expression.(*ast.FunctionLiteral)
	return function
}

// A unit is one attempt to compile a file.
type unit struct {
	source *stack.Source

	// code is JavaScript: the file's text, or what esbuild made of it.
	code string

	// originalName is set if code came from esbuild.
	originalName func(string) string

	// file is what the caller gave, and counted is the layout of its counters, if it has any.
	file    File
	counted *coverage.Script

	// site is set for the code of an eval.
	site *gojaabi.EvalSite

	// renamedImport is set once ImportName stands for the keyword.
	renamedImport bool

	// renamedPrivate is set once renamePrivateNames has changed the code.
	renamedPrivate bool
}

func newUnit(file File, code string) *unit {
	if strings.HasPrefix(code, "#!") {
		code = "//" + code[2:]
	}
	return &unit{
		source: &stack.Source{Name: file.Name, Text: file.Text, LineOffset: file.LineOffset, ColumnOffset: file.ColumnOffset},
		code:   code,
	}
}

// withFallback builds a file as it is, and through esbuild if it needs that.
func withFallback[T any](file File, build func(*unit) (*T, error)) (*T, error) {
	given := file
	file.Text = strings.TrimPrefix(file.Text, "\uFEFF")
	if !file.TypeScript {
		plain := newUnit(file, file.Text)
		plain.file = given
		result, err := build(plain)
		if err == nil || !declaresUsing(plain.code) {
			return result, err
		}
	}

	lowered, err := lower(file)
	if err != nil {
		return nil, err
	}
	lowered.file = given
	return build(lowered)
}

// parseWithDynamicImports parses code that is not an ES module. Few such files
// call import(), so the search for it waits until the parser objects.
func (u *unit) parseWithDynamicImports(prefix, suffix string) (*ast.Program, error) {
	program, err := u.parse(prefix, u.code, suffix)
	if err == nil {
		return program, nil
	}

	scan := scanModule(u.code)
	if scan.firstStatic != nil {
		failure := u.errorAt(scan.firstStatic.start, scan.describeStatic())
		failure.ModuleSyntax = true
		return nil, failure
	}
	if !scan.renamedImport {
		return nil, err
	}
	u.renamedImport = true
	return u.parse(prefix, string(scan.code), suffix)
}

func (u *unit) parse(prefix, code, suffix string) (*ast.Program, error) {
	u.source.Prefix, u.source.Code = len(prefix), u.code
	whole := prefix + u.renamePrivateNames(code) + suffix
	program, err := goja.Parse(u.source.Name, whole, parser.WithDisableSourceMaps)
	if err != nil {
		return program, u.explain(err)
	}
	if body := program.File.Source()[len(prefix) : len(whole)-len(suffix)]; body == u.source.Text {
		u.source.Text, u.source.Code = body, body // goja keeps a copy of the whole, and one is enough.
	}
	return program, nil
}

func (u *unit) compile(tree *ast.Program, w *walker) (*engine.Script, error) {
	if w.failure != nil {
		return nil, w.failure
	}
	compile := func(tree *ast.Program) (*goja.Program, error) { return goja.CompileAST(tree, false) }
	if u.site != nil {
		compile = u.site.Compile
	}
	program, err := compile(tree)
	if err != nil {
		return nil, u.explain(err)
	}
	template := interpreter.NewScript(program, u.originalName)
	if u.counted != nil {
		template.CountIn(u.counted.Counts)
		u.file.Coverage.Add(u.counted)
	}
	return &engine.Script{Source: u.source, Program: template, UsesCall: w.usesCall}, nil
}

// explain turns goja's errors into a *SyntaxError.
func (u *unit) explain(err error) error {
	if failure, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return u.reword(failure.Offset-u.source.Prefix, failure.Message)
	}
	return err
}
