package regex

import (
	"math"
	"slices"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// unbounded is the maximum of *, + and {n,}. No text is as long.
const unbounded = math.MaxInt32

// A node is a part of a parsed pattern: one of the types below.
type node interface {
	// nullable reports whether it may match without consuming a character.
	nullable() bool
}

type (
	// A literal is one or more characters.
	literal struct {
		chars      []rune
		ignoreCase bool
	}

	// An anyOf is one character of a set, which already has all the cases that count.
	anyOf ucd.Set

	sequence    []node
	alternation []node

	capture struct {
		group int
		body  node
	}

	repetition struct {
		body     node
		min, max int
		lazy     bool
		groups   groupRange

		// nullableBody is kept because each enclosing loop asks again.
		nullableBody bool
	}

	lookaround struct {
		body            node
		behind, negated bool
		groups          groupRange
	}

	// A backreference has several groups if they share a name.
	backreference struct {
		groups     []int
		ignoreCase bool
	}

	// An assertion is ^, $, \b or \B.
	assertion struct {
		op         opcode
		ignoreCase bool
	}
)

// A groupRange is the groups within a node: from first up to, but without, end.
type groupRange struct{ first, end int }

func (*literal) nullable() bool       { return false }
func (anyOf) nullable() bool          { return false }
func (a alternation) nullable() bool  { return slices.ContainsFunc(a, node.nullable) }
func (c *capture) nullable() bool     { return c.body.nullable() }
func (r *repetition) nullable() bool  { return r.min == 0 || r.nullableBody }
func (*lookaround) nullable() bool    { return true }
func (*backreference) nullable() bool { return true }
func (assertion) nullable() bool      { return true }

func (s sequence) nullable() bool {
	return !slices.ContainsFunc(s, func(item node) bool { return !item.nullable() })
}
