package transform

import (
	"sort"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// extents finds the first and last tokens of a unit's nodes, by their indexes. goja's own
// positions leave out parentheses, semicolons and operators.
type extents struct {
	unit   *unit
	tokens tokenList

	// written has the tokens of the file's own text. If esbuild has reprinted that, origins
	// gives for each of tokens the index of one of those, or -1.
	written tokenList
	origins []int

	// shift is the length of a byte-order mark.
	shift int
}

type tokenList []token

func newExtents(u *unit) extents {
	x := extents{unit: u, tokens: tokenize(u.code), shift: len(u.file.Text) - len(u.source.Text)}
	x.written = x.tokens
	if u.source.Map != nil {
		x.written = tokenize(u.source.Text)
		x.origins = findOrigins(u, x.tokens, x.written)
	}
	return x
}

// around returns the last token that starts at or before an offset.
func (l tokenList) around(offset int) int {
	return max(sort.Search(len(l), func(i int) bool { return l[i].start > offset })-1, 0)
}

func (l tokenList) text(index int) string {
	if index < 0 || index >= len(l) {
		return ""
	}
	return l[index].text
}

// closing goes on from last over the parentheses that were opened since first.
func (l tokenList) closing(first, last int) int {
	for l.text(last+1) == ")" && l[last+1].depth >= l[first].depth {
		last++
	}
	return last
}

func (x *extents) at(position file.Idx) int {
	return x.tokens.around(int(position) - 1 - x.unit.source.Prefix)
}

// end returns the last token of a node that ends with an expression, short of any parentheses around that.
func (x *extents) end(node ast.Node) int {
	last := x.at(node.Idx1() - 1)
	switch x.tokens.text(last + 1) {
	case "(": // As in `new Map()`.
		if x.tokens.text(last+2) == ")" && !x.tokens[last+1].startsLine {
			return last + 2
		}
	case "++", "--":
		if !x.tokens[last+1].startsLine {
			return last + 1
		}
	}
	return last
}

// operatorAfter returns the token after an operand and its parentheses.
func (x *extents) operatorAfter(operand ast.Node) int {
	next := x.end(operand) + 1
	for x.tokens.text(next) == ")" {
		next++
	}
	return min(next, len(x.tokens)-1)
}

func (x *extents) operandEnd(operand ast.Node, operator int) int {
	return x.tokens.closing(operator, x.end(operand))
}

func (x *extents) withSemicolon(last int) int {
	if x.tokens.text(last+1) == ";" {
		return last + 1
	}
	return last
}

// afterHead returns the token after the parentheses that follow a keyword.
func (x *extents) afterHead(keyword file.Idx) int {
	open := x.at(keyword) + 1
	if x.tokens.text(open) == "await" {
		open++
	}
	return int(x.tokens[min(open, len(x.tokens)-1)].partner) + 1
}

func (x *extents) statementEnd(statement ast.Statement) int {
	switch s := statement.(type) {
	case *ast.IfStatement:
		if s.Alternate != nil {
			return x.statementEnd(s.Alternate)
		}
		return x.statementEnd(s.Consequent)
	case *ast.WhileStatement:
		return x.statementEnd(s.Body)
	case *ast.ForStatement:
		return x.statementEnd(s.Body)
	case *ast.ForInStatement:
		return x.statementEnd(s.Body)
	case *ast.ForOfStatement:
		return x.statementEnd(s.Body)
	case *ast.WithStatement:
		return x.statementEnd(s.Body)
	case *ast.LabelledStatement:
		return x.statementEnd(s.Statement)
	case *ast.BlockStatement, *ast.SwitchStatement, *ast.TryStatement, *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.ClassDeclaration:
		return x.at(s.Idx1() - 1)
	}
	return x.withSemicolon(x.operatorAfter(statement) - 1)
}

func (x *extents) elementEnd(element ast.ClassElement) int {
	field, isField := element.(*ast.FieldDefinition)
	if !isField {
		return x.at(element.Idx1() - 1)
	}
	last := x.operatorAfter(field) - 1
	if field.Computed && field.Initializer == nil {
		last++
	}
	return last
}

// linkTokens returns the extent of the name, index or arguments in a link of a chain.
func (x *extents) linkTokens(link ast.Expression) (first, last int) {
	switch e := link.(type) {
	case *ast.BracketExpression:
		return x.at(e.LeftBracket), x.at(e.RightBracket)
	case *ast.CallExpression:
		return x.at(e.LeftParenthesis), x.at(e.RightParenthesis)
	}
	name := x.at(link.Idx1() - 1)
	return name, name
}

// functionStart allows for a default export, whose keywords have been moved, and for `static`.
func (x *extents) functionStart(position file.Idx) int {
	first := x.at(position)
	for x.tokens.text(first+1) != "(" {
		switch x.tokens.text(first) {
		case "export", "default", "static":
			first++
		default:
			return first
		}
	}
	return first
}
