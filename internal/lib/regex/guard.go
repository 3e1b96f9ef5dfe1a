package regex

import (
	"math/bits"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// A guard is the code units that may stand at the position if a match is to succeed from
// some instruction. With it the machine skips starting points and alternatives that must
// fail, and remembers no choice that it could not use.
//
// It has a bit for each key. ASCII characters are their own keys, other code units share
// 64 keys by their low bits, and the last is for the end of the text.
type guard [4]uint64

const (
	firstSharedKey = 0x80
	endKey         = 0xC0
)

var (
	anything = guard{^uint64(0), ^uint64(0), ^uint64(0), 1}
	atEnd    = guard{3: 1}
)

func keyOf(unit rune) uint8 {
	if unit < firstSharedKey {
		return uint8(unit)
	}
	return firstSharedKey | uint8(unit&63)
}

func keyAt[U Unit](text []U, at int) uint8 {
	if uint(at) >= uint(len(text)) {
		return endKey
	}
	return keyOf(rune(text[at]))
}

func guardOf(set ucd.Set) (g guard) {
	for _, span := range set {
		// Past ASCII, 64 characters in a row have every key.
		last := min(span.Last, max(span.First, firstSharedKey)+63)
		for char := span.First; char <= last; char++ {
			g.add(keyOf(char))
		}
		if span.Last > 0xFFFF {
			g[firstSharedKey/64] = ^uint64(0)
		}
	}
	return g
}

func (g *guard) add(key uint8)         { g[key/64] |= 1 << (key % 64) }
func (g *guard) allows(key uint8) bool { return g[key/64]&(1<<(key%64)) != 0 }

func (g guard) keys(yield func(int) bool) {
	for i, word := range g {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

func (g guard) or(other guard) guard {
	return guard{g[0] | other[0], g[1] | other[1], g[2] | other[2], g[3] | other[3]}
}

func (g guard) and(other guard) guard {
	return guard{g[0] & other[0], g[1] & other[1], g[2] & other[2], g[3] & other[3]}
}

// guardBefore returns the guard of a node, going forward, given the guard of what follows.
// Only a loop needs it, whose body leads back to an instruction that is not finished.
func (c *compiler) guardBefore(tree node, after guard) guard {
	switch tree := tree.(type) {
	case *literal:
		return guardOf(c.formsOf(tree.chars[0], tree.ignoreCase))
	case anyOf:
		return guardOf(ucd.Set(tree))
	case sequence:
		var first guard
		for _, item := range tree {
			first = first.or(c.guardBefore(item, guard{}))
			if !item.nullable() {
				return first
			}
		}
		return first.or(after)
	case alternation:
		var first guard
		for _, choice := range tree {
			first = first.or(c.guardBefore(choice, after))
		}
		return first
	case *capture:
		return c.guardBefore(tree.body, after)
	case *repetition:
		if tree.min == 0 {
			return c.guardBefore(tree.body, after).or(after)
		}
		return c.guardBefore(tree.body, after)
	case *backreference:
		return anything
	}
	return after
}
