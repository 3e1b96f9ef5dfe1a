package transform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/engine"
)

// Namespace is the Import.Name of `* as name`. It is not valid UTF-8, so no
// export can have it.
const Namespace = "\xff*"

// A Request is a module that another depends on.
type Request struct {
	Specifier  string
	Attributes map[string]string
}

// An Import is one name taken from a requested module.
type Import struct {
	Request int
	Name    string

	// Offset is the place of the name, for Module.ErrorAt.
	Offset int
}

// A Reexport passes on an import under a name.
type Reexport struct {
	As string
	Import
}

// An Interface is what a module takes from others and gives to them.
type Interface struct {
	Requests  []Request
	Imports   []Import
	Exports   []string // the names of the module's own bindings
	Reexports []Reexport
	Stars     []int // the requests of `export *`
}

// A Module is a compiled ES module.
//
// Running its program gives a generator function, whose argument serves as the
// `import` of import() and import.meta. The generator has three stages:
//
//  1. It yields an array with a getter function for each of Exports.
//  2. It receives an array with a getter for each of Imports, or for a Namespace
//     the object itself, and yields again. Its functions can now be called.
//  3. It runs the module's body, yielding each value that the top level awaits.
type Module struct {
	*engine.Script
	Interface

	// Async is set if the top level awaits.
	Async bool

	unit *unit
}

// ErrorAt makes an error about an import.
func (m *Module) ErrorAt(at Import, message string) *SyntaxError {
	return m.unit.errorAt(at.Offset, message)
}

// ESModule compiles an ES module.
func ESModule(file File) (*Module, error) {
	return withFallback(file, buildModule)
}

func buildModule(u *unit) (*Module, error) {
	scan := scanModule(u.code)
	if t := scan.malformed; t != nil {
		return nil, u.reword(t.start, "Unexpected token "+t.text)
	}
	u.renamedImport = scan.renamedImport

	program, err := u.parse("(async function ("+ImportName+`) {"use strict";`, string(scan.code), "\n})")
	if err != nil {
		return nil, err
	}
	wrapper := wrappedFunction(program)
	if wrapper == nil {
		return nil, u.errorAt(u.firstUnmatchedBrace(), "Unexpected token '}'")
	}

	declared := scan.collectDeclarations(wrapper, u.source.Prefix)
	if err := scan.checkExports(u, declared); err != nil {
		return nil, err
	}

	u.addCounters(&wrapper.Body.List, moduleBody)
	w := newWalker(u)
	async := w.module(wrapper, scan)
	script, err := u.compile(program, w)
	if err != nil {
		return nil, err
	}
	return &Module{Script: script, Interface: scan.Interface, Async: async, unit: u}, nil
}

// collectDeclarations exports the names of the exported declarations, and
// returns all the names that the top level declares.
func (s *moduleScan) collectDeclarations(wrapper *ast.FunctionLiteral, prefix int) map[string]bool {
	declared := make(map[string]bool)
	declare := func(name *ast.Identifier) {
		if name.Name == defaultName {
			name.Name = "default"
		}
		declared[name.Name.String()] = true
	}
	variableNames(wrapper.DeclarationList, declare)

	for _, statement := range wrapper.Body.List {
		lexicalNames(statement, declare)
		if start := int(statement.Idx0()) - 1 - prefix; s.declarations[start] {
			export := func(name *ast.Identifier) {
				s.export(name.Name.String(), token{text: name.Name.String(), start: start})
			}
			lexicalNames(statement, export)
			if variables, ok := statement.(*ast.VariableStatement); ok {
				bindingNames(variables.List, export)
			}
		}
	}
	return declared
}

// checkExports refuses duplicate and undefined exports, and turns the export of
// an imported name into a re-export.
func (s *moduleScan) checkExports(u *unit, declared map[string]bool) error {
	names, locals := s.Exports, s.exportLocals
	s.Exports, s.exportLocals = nil, nil
	for i, local := range locals {
		if declared[local.text] {
			s.export(names[i], local)
		} else if imported := slices.Index(s.importLocals, local.text); imported >= 0 {
			s.Reexports = append(s.Reexports, Reexport{names[i], s.Imports[imported]})
		} else {
			return u.errorAt(local.start, "Export '"+local.text+"' is not defined in module")
		}
	}

	offsets := make([]int, 0, len(names))
	for _, local := range s.exportLocals {
		offsets = append(offsets, local.start)
	}
	names = slices.Clone(s.Exports)
	for _, reexport := range s.Reexports {
		names, offsets = append(names, reexport.As), append(offsets, reexport.Offset)
	}

	seen := make(map[string]bool, len(names))
	for i, name := range names {
		if seen[name] {
			return u.errorAt(offsets[i], "Duplicate export of '"+name+"'")
		}
		seen[name] = true
	}
	return nil
}

// module turns a module's wrapper into the generator that Module describes, and
// reports whether the top level awaits.
func (w *walker) module(wrapper *ast.FunctionLiteral, scan *moduleScan) bool {
	b := builder{wrapper.Function}
	// Not an array pattern, which would use an iterator that scripts can replace.
	bindings := &ast.ObjectPattern{LeftBrace: b.at, RightBrace: b.at}
	w.imported = make(map[unistring.String]int, len(scan.Imports))
	for i, local := range scan.importLocals {
		name := b.name(local)
		bindings.Properties = append(bindings.Properties, &ast.PropertyKeyed{Key: b.text(strconv.Itoa(i)), Kind: ast.PropertyKindValue, Value: name})
		if scan.Imports[i].Name != Namespace {
			w.imported[name.Name] = 0
		}
	}

	getters := &ast.ArrayLiteral{LeftBracket: b.at, RightBracket: b.at}
	for _, local := range scan.exportLocals {
		getters.Value = append(getters.Value, b.getter(local.text))
	}

	w.current = &function{kind: moduleBody, strict: true}
	directive, body := wrapper.Body.List[:1], wrapper.Body.List[1:]
	w.each(body)

	wrapper.Async, wrapper.Generator, wrapper.Source = false, true, strings.TrimPrefix(wrapper.Source, "async")
	wrapper.Body.List = slices.Concat(directive, []ast.Statement{
		b.declare(gojatoken.CONST, bindings, b.yield(getters)),
		b.declare(gojatoken.CONST, b.name("evaluation start"), b.yield(nil)),
	}, body)
	return w.current.awaits
}

// importReference returns a call of the getter if name is an imported binding.
// As the target of an assignment it stays a constant, and so throws.
func (w *walker) importReference(name *ast.Identifier) ast.Expression {
	if shadows, imported := w.imported[name.Name]; imported && shadows == 0 {
		return builder{name.Idx}.call(name)
	}
	return name
}
