package interpreter

import "github.com/gonode/gonode/internal/js/regexp"

// A NewRegExp is the instruction for a literal.
type NewRegExp struct{ Literal regexp.Literal }

// Exec implements [gojaabi.Instruction].
func (n *NewRegExp) Exec(m *Machine) {
	m.Push(realmOf(m).RegExps.Evaluate(n.Literal))
	m.Advance()
}
