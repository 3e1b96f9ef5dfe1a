package transform

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/coverage"
)

// An instrumenter puts counters in a syntax tree, before its repairs, at the places that V8
// counts. A counter is the read of a property that stands for an instruction, and has no
// position. So no text, name, scope or stack trace shows it.
//
// A node is measured before anything inside it is changed.
type instrumenter struct {
	extents

	functions []*coverage.Function
	current   *coverage.Function
	counters  int

	// keepsResult is set at the top level of a script, whose last statement gives its value.
	keepsResult bool

	// continued holds the tokens after which something starts again. Of the nodes that end at
	// one, the outermost counts.
	continued map[int]bool

	// name is what an anonymous function here would be called.
	name string
}

// addCounters instruments the top level of a unit, if its file asks for that.
func (u *unit) addCounters(body *[]ast.Statement, kind functionKind) {
	if u.file.Coverage == nil {
		return
	}
	in := &instrumenter{extents: newExtents(u), keepsResult: kind == scriptBody, continued: map[int]bool{}}
	in.current = &coverage.Function{End: len(u.file.Text), Counter: in.newCounter()}
	in.functions = append(in.functions, in.current)
	*body = in.functionBody(*body)
	u.counted = &coverage.Script{Name: u.file.Name, Text: u.file.Text, Functions: in.functions, Counts: make([]int64, in.counters)}
	if u.file.Body != "" {
		u.counted.Narrow(u.file.Body)
	}
}

func (in *instrumenter) newCounter() int {
	in.counters++
	return in.counters - 1
}

// inFunction runs body as the code of the function between two tokens.
func (in *instrumenter) inFunction(name string, first, last int, body func()) {
	outer, outerName, keptResult := in.current, in.name, in.keepsResult
	in.current, in.name, in.keepsResult = &coverage.Function{Name: name, Counter: in.newCounter()}, "", false
	if start, end, written := in.original(first, last); written {
		in.current.Start, in.current.End = start, end
		in.functions = append(in.functions, in.current)
	}
	body()
	in.current, in.name, in.keepsResult = outer, outerName, keptResult
}

// block returns the counter for the code between two tokens.
func (in *instrumenter) block(first, last int) int {
	counter := in.newCounter()
	if start, end, written := in.original(first, last); written {
		in.current.Blocks = append(in.current.Blocks, coverage.Block{Start: start, End: end, Counter: counter})
	}
	return counter
}

// claim reports whether the node that ends at a token is the outermost one to do so.
func (in *instrumenter) claim(last int) bool {
	taken := in.continued[last]
	in.continued[last] = true
	return !taken
}

// continuation returns the counter for the code after a token.
func (in *instrumenter) continuation(last int) int {
	counter := in.newCounter()
	if start, written := in.originalEnd(last); written {
		in.current.Blocks = append(in.current.Blocks, coverage.Block{Start: start, End: coverage.Open, Counter: counter})
	}
	return counter
}

// countAfter counts once value has been evaluated, and gives that.
func countAfter(value ast.Expression, counter int) ast.Expression {
	return &ast.DotExpression{Left: value, Identifier: ast.Identifier{Name: gojaabi.CounterName(counter)}}
}

func countAlone(counter int) ast.Expression {
	return countAfter(builder{}.text(""), counter)
}

// countBefore counts, and then gives value.
func countBefore(value ast.Expression, counter int) ast.Expression {
	return &ast.SequenceExpression{Sequence: []ast.Expression{countAlone(counter), value}}
}

func (in *instrumenter) count(counter int) ast.Statement {
	var b builder
	if in.keepsResult {
		return b.variable(&ast.ObjectPattern{}, countAlone(counter))
	}
	return b.statement(countAlone(counter))
}

// counting puts a counter before some statements.
func (in *instrumenter) counting(counter int, statements []ast.Statement) []ast.Statement {
	return slices.Insert(statements, 0, in.count(counter))
}
