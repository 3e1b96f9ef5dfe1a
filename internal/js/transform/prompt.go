package transform

import (
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// IsUnfinished reports whether more lines could turn input at a prompt, which does
// not compile, into code that does.
func IsUnfinished(code string) bool {
	endsEarly := func(err error) bool {
		failure, ok := errors.AsType[*SyntaxError](err)
		return ok && failure.Message == "Unexpected end of input"
	}
	if strings.HasPrefix(strings.TrimSpace(code), "{") && IsUnfinished("0, "+code) {
		return true
	}
	_, asScript := Script(File{Text: code})
	_, asModule := ESModule(File{Text: code})
	if endsEarly(asScript) || endsEarly(asModule) {
		return true
	}
	// An open comment or template swallows whatever comes next.
	tokens := tokenize(code + "\n;")
	return len(tokens) < 2 || tokens[len(tokens)-2].text != ";"
}

// WrapAwait turns input that awaits at its top level into a script whose value is a
// promise of the last expression's. Its declarations stay global. It reports false
// for any other input.
func WrapAwait(code string) (string, bool) {
	const prefix, suffix = "(async function () {", "\n})"
	file := File{Text: code}
	if _, err := Script(file); err == nil {
		// A script takes `await (x)` for a call.
		if module, err := ESModule(file); err != nil || !module.Async {
			return "", false
		}
	}
	program, err := newUnit(file, code).parseWithDynamicImports(prefix, suffix)
	if err != nil || wrappedFunction(program) == nil {
		return "", false
	}

	h := hoister{code: code, shift: len(prefix) + 1}
	statements := slices.DeleteFunc(wrappedFunction(program).Body.List, func(s ast.Statement) bool {
		_, empty := s.(*ast.EmptyStatement)
		return empty
	})
	for i, statement := range statements {
		h.rewrite(statement, i == len(statements)-1)
	}
	h.copyTo(len(code))
	return h.outside + prefix + h.exports + h.body.String() + suffix + ".call(globalThis)", true
}

// A hoister turns declarations into assignments to names declared outside.
type hoister struct {
	code   string
	shift  int // from the parser's positions to offsets in code
	copied int

	outside, exports string
	body             strings.Builder
}

func (h *hoister) rewrite(statement ast.Statement, last bool) {
	start := int(statement.Idx0()) - h.shift
	switch s := statement.(type) {
	case *ast.VariableStatement:
		h.assign(start, "var", s.List)
	case *ast.LexicalDeclaration:
		h.assign(start, "let", s.List)
	case *ast.FunctionDeclaration:
		name := s.Function.Name.Name.String()
		h.exports += "this." + name + " = " + name + ";"
	case *ast.ClassDeclaration:
		name := s.Class.Name.Name.String()
		h.outside += "let " + name + ";"
		h.insert(start, name+" = ")
		h.insert(int(s.Idx1())-h.shift, ";")
	case *ast.ExpressionStatement:
		if last {
			h.insert(h.beforeParentheses(start), "return ")
		}
	}
}

// assign replaces a declaration's keyword with "0,", which leaves a comma expression.
func (h *hoister) assign(start int, keyword string, bindings []*ast.Binding) {
	var names []string
	bindingNames(bindings, collect(&names))
	if len(names) > 0 {
		h.outside += keyword + " " + strings.Join(names, ", ") + ";"
	}
	h.insert(start, "0,")
	h.copied += len(firstToken(h.code[start:]))
}

// beforeParentheses finds where an expression really starts. The parser leaves them out.
func (h *hoister) beforeParentheses(start int) int {
	for _, t := range slices.Backward(tokenize(h.code[:start])) {
		if t.kind != endToken && t.text != "(" {
			break
		}
		start = t.start
	}
	return start
}

func (h *hoister) copyTo(offset int) {
	h.body.WriteString(h.code[h.copied:offset])
	h.copied = offset
}

func (h *hoister) insert(offset int, text string) {
	h.copyTo(offset)
	h.body.WriteString(text)
}

// LexicalNames returns what a script declares with let, const and class, or nothing if it does not parse.
func LexicalNames(code string) (names []string) {
	program, err := newUnit(File{}, code).parseWithDynamicImports("", "")
	if err != nil {
		return nil
	}
	for _, statement := range program.Body {
		if _, isFunction := statement.(*ast.FunctionDeclaration); !isFunction {
			lexicalNames(statement, collect(&names))
		}
	}
	return names
}

func collect(names *[]string) nameVisitor {
	return func(name *ast.Identifier) { *names = append(*names, name.Name.String()) }
}
