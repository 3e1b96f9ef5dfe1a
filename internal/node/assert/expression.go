package assert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/jsbind"
)

// callerExpression returns the source of the call that reached this native
// function, as far as it lies on one line, or "" if it cannot be found.
func callerExpression(r *jsbind.Realm) string {
	frames := r.Engine.Stack.CallStack(1)
	if len(frames) == 0 {
		return ""
	}
	position := r.Engine.Stack.Position(frames[0])
	if position.Text == "" { // code from eval or new Function
		lines := strings.Split(gojaabi.SourceOf(&frames[0]), "\n")
		if position.Line < 1 || position.Line > len(lines) {
			return ""
		}
		position.Text = lines[position.Line-1]
	}
	units := utf16.Encode([]rune(position.Text))
	before := utf16.Decode(units[:min(max(position.Column-1, 0), len(units))])
	return callAt(position.Text, min(len(string(before)), len(position.Text)))
}

// callAt returns the call whose argument list opens at or just after column.
func callAt(line string, column int) string {
	open := strings.IndexByte(line[column:], '(')
	if open < 0 {
		return ""
	}
	open += column
	var out strings.Builder
	for _, r := range strings.TrimLeft(line[calleeStart(line[:open]):argumentsEnd(line, open)], ".") {
		if r < ' ' && r != '\t' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// calleeStart finds the start of the chain of names and subscripts that text ends with.
func calleeStart(text string) int {
	for {
		r, size := utf8.DecodeLastRuneInString(text)
		switch {
		case r == ']' && strings.Contains(text, "["):
			text = text[:strings.LastIndexByte(text, '[')]
		case unicode.IsLetter(r), unicode.IsDigit(r), strings.ContainsRune("._$#", r):
			text = text[:len(text)-size]
		default:
			return len(text)
		}
	}
}

// argumentsEnd finds the end of the parentheses that open at the given index.
func argumentsEnd(line string, open int) int {
	depth, quote := 0, byte(0)
	for i := open; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'', c == '"', c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(line)
}
