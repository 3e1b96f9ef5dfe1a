package transform

import (
	"fmt"
	"strings"

	"github.com/gonode/gonode/internal/js/stack"
)

// maxNesting bounds the depth of brackets. goja has the same limit, but esbuild has
// none, and Go cannot recover from overflowing its stack.
const maxNesting = 5000

// A SyntaxError says why and where a file does not compile.
type SyntaxError struct {
	stack.Position
	Message string

	// Length is the width of the offending token.
	Length int

	// ModuleSyntax is set if the file would need to be an ES module.
	ModuleSyntax bool

	// TooDeep is set if the file is only nested too deeply.
	TooDeep bool
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// errorAt makes an error at a byte offset in the unit's code.
func (u *unit) errorAt(offset int, message string) *SyntaxError {
	offset = min(max(offset, 0), len(u.code))
	line, column := 0, 0
	for start := range stack.Lines(u.code[:offset]) {
		line, column = line+1, offset-start
	}
	return &SyntaxError{
		Position: u.source.Locate(line, column),
		Message:  message,
		Length:   len(firstToken(u.code[offset:])),
	}
}

// reword gives the commonest of goja's messages V8's wording.
func (u *unit) reword(offset int, message string) *SyntaxError {
	offset = min(max(offset, 0), len(u.code))
	word := firstToken(u.code[offset:])

	switch token, unexpected := strings.CutPrefix(message, "Unexpected token "); {
	case message == "Maximum nesting depth exceeded":
		return u.tooDeep(offset)
	case offset == len(u.code):
		message = "Unexpected end of input"
	case token == ":" && declaresConstant(u.code[:offset]):
		message = "Missing initializer in const declaration"
	case token == "ILLEGAL":
		message = "Invalid or unexpected token"
	case unexpected:
		message = "Unexpected token '" + token + "'"
	case message == "Unexpected identifier" && strings.HasSuffix(strings.TrimSpace(u.code[:offset]), "await"):
		offset = strings.LastIndex(u.code[:offset], "await")
		message = "await is only valid in async functions and the top level bodies of modules"
	case message == "Unexpected identifier":
		message += " '" + word + "'"
	}
	return u.errorAt(offset, message)
}

// declaresConstant reports whether code ends with the name of a constant, as it does before a type.
func declaresConstant(code string) bool {
	tokens := tokenList(tokenize(code))
	return tokens.text(len(tokens)-3) == "const"
}

func (u *unit) tooDeep(offset int) *SyntaxError {
	failure := u.errorAt(offset, "Maximum call stack size exceeded")
	failure.TooDeep = true
	return failure
}

func (u *unit) checkNesting() error {
	for _, t := range tokenize(u.code) {
		if t.depth > maxNesting {
			return u.tooDeep(t.start)
		}
	}
	return nil
}

func (u *unit) firstUnmatchedBrace() int {
	for _, t := range tokenize(u.code) {
		if t.text == "}" && t.partner < 0 {
			return t.start
		}
	}
	return 0
}
