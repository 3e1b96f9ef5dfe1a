package transform

import (
	"github.com/dop251/goja/ast"

	"github.com/gonode/gonode/internal/js/regexp"
)

// regExp checks a literal and hides it from goja, which would compile it with its own
// matcher. It becomes a read of a variable whose name is the literal's text, which
// package gojaabi decodes as a NewRegExp.
func (w *walker) regExp(literal *ast.RegExpLiteral) ast.Expression {
	text := "/" + literal.Pattern + "/" + literal.Flags
	if err := regexp.CheckLiteral(text); err != nil {
		w.fail(literal.Idx, err.Error())
	}
	b := builder{literal.Idx}
	return b.opaque(b.name(text))
}
