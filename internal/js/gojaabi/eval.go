package gojaabi

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	_ "unsafe" // For go:linkname.

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// An EvalSite is where an eval runs.
type EvalSite struct {
	Strict bool

	machine *Machine
	scope   *Scope
	private *PrivateScope
}

// EvalSite returns the current scope for a direct eval, and else the global one.
func (m *Machine) EvalSite(direct, strict bool) EvalSite {
	if direct {
		return EvalSite{strict, m, m.stash, m.privEnv}
	}
	return EvalSite{machine: m, scope: m.GlobalScope()}
}

//go:linkname compileAST github.com/dop251/goja.compileAST
func compileAST(tree *ast.Program, strict, inGlobal bool, evaluator *Machine) (*goja.Program, error)

// Compile is goja.CompileAST for eval code.
func (s EvalSite) Compile(tree *ast.Program) (*goja.Program, error) {
	m := s.machine
	scope, private := m.stash, m.privEnv
	defer func() { m.stash, m.privEnv = scope, private }()
	m.stash, m.privEnv = s.scope, s.private

	inGlobal := true
	for outer := s.scope; outer != nil && inGlobal; outer = outer.Outer {
		inGlobal = outer.funcType == 0
	}
	return compileAST(tree, s.Strict, inGlobal, m)
}

// ForbidsVar reports whether a let, const or class of that name stands between the site
// and the scope that its variables would go in.
func (s EvalSite) ForbidsVar(name unistring.String) bool {
	const isVar = 1 << 30

	for scope := s.scope; scope != nil; scope = scope.Outer {
		if entry, found := scope.names[name]; found && entry&isVar == 0 {
			return true
		}
		if scope.funcType != 0 {
			break
		}
	}
	return false
}

// SourceText converts a string for goja's parser, which reads UTF-8. A lone surrogate
// becomes an escape, which means the same in a string or a pattern.
func SourceText(source goja.Value) string {
	text, _ := TextOf(source)
	if text.Units == nil {
		return text.ASCII
	}

	var result strings.Builder
	for i := 0; i < len(text.Units); i++ {
		char := rune(text.Units[i])
		switch {
		case !utf16.IsSurrogate(char):
			result.WriteRune(char)
		case i+1 < len(text.Units) && utf16.DecodeRune(char, rune(text.Units[i+1])) != utf8.RuneError:
			i++
			result.WriteRune(utf16.DecodeRune(char, rune(text.Units[i])))
		default:
			fmt.Fprintf(&result, `\u%04x`, char)
		}
	}
	return result.String()
}
