package ucd

import (
	"cmp"
	"slices"
	"sync"
)

// Cases says which characters are the same when case is ignored.
type Cases struct {
	members []caseMember // In the order of their characters.
}

type caseMember struct {
	char  rune
	equal []rune // All its forms, itself included, in ascending order.
}

var (
	// Folded equates characters by simple case folding, as the flags u and v do.
	Folded = sync.OnceValue(func() *Cases { return decodeCases("case=folded") })

	// Uppercased equates code units by their upper case, as a pattern without those flags does.
	Uppercased = sync.OnceValue(func() *Cases { return decodeCases("case=uppercased") })
)

func decodeCases(key string) *Cases {
	cases := new(Cases)
	for _, equal := range property(key).Strings {
		for _, char := range equal {
			cases.members = append(cases.members, caseMember{char, equal})
		}
	}
	slices.SortFunc(cases.members, func(a, b caseMember) int { return cmp.Compare(a.char, b.char) })
	return cases
}

func (c *Cases) search(char rune) (int, bool) {
	return slices.BinarySearchFunc(c.members, char, func(member caseMember, char rune) int {
		return cmp.Compare(member.char, char)
	})
}

// Canonical returns one character for all the forms of char.
func (c *Cases) Canonical(char rune) rune {
	if i, ok := c.search(char); ok {
		return c.members[i].equal[0]
	}
	return char
}

// Close returns the set with every other form of its characters.
func (c *Cases) Close(set Set) Set {
	var added Set
	for _, span := range set {
		i, _ := c.search(span.First)
		for ; i < len(c.members) && c.members[i].char <= span.Last; i++ {
			for _, form := range c.members[i].equal {
				if form < span.First || form > span.Last {
					added = append(added, Range{form, form})
				}
			}
		}
	}
	if added == nil {
		return set
	}
	return set.Union(added)
}
