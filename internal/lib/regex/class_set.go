package regex

import (
	"slices"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// A classSet is what a class matches. Only with the v flag can it have strings.
type classSet struct {
	chars ucd.Set

	// strings are not one character long. The operations need them sorted.
	strings [][]rune

	// mayHaveStrings goes by the syntax alone, and forbids negation.
	mayHaveStrings bool
}

func (s classSet) hasString(text []rune) bool {
	_, found := slices.BinarySearchFunc(s.strings, text, slices.Compare)
	return found
}

func (s classSet) subtract(other classSet) classSet {
	s.chars = s.chars.Subtract(other.chars)
	s.strings = slices.DeleteFunc(s.strings, other.hasString)
	return s
}

func (s classSet) intersect(other classSet) classSet {
	s.chars = s.chars.Intersect(other.chars)
	s.strings = slices.DeleteFunc(s.strings, func(text []rune) bool { return !other.hasString(text) })
	s.mayHaveStrings = s.mayHaveStrings && other.mayHaveStrings
	return s
}

// addString adds a string in a form that is the same for all its cases, if case is ignored.
func (p *parser) addString(set *classSet, text []rune) {
	if p.checkOnly {
		return
	}
	if p.flags.Has(IgnoreCase) {
		text = slices.Clone(text)
		for i, char := range text {
			text[i] = ucd.Folded().Canonical(char)
		}
	}
	set.strings = append(set.strings, text)
}

// nodeOf matches a member of the set, and tries longer ones first.
func (p *parser) nodeOf(set classSet) node {
	if len(set.strings) == 0 {
		return anyOf(set.chars)
	}

	slices.SortFunc(set.strings, slices.Compare)
	var choices alternation
	for _, group := range byLength(set.strings) {
		choices = append(choices, p.trie(group))
	}
	choices = append(choices, anyOf(set.chars))
	if set.hasString(nil) {
		choices = append(choices, sequence{})
	}
	return choices
}

// byLength divides strings by their length, longest first, and drops the empty one.
func byLength(texts [][]rune) [][][]rune {
	texts = slices.Clone(texts)
	slices.SortStableFunc(texts, func(a, b []rune) int { return len(b) - len(a) })
	return splitWhere(slices.DeleteFunc(texts, func(text []rune) bool { return len(text) == 0 }),
		func(a, b []rune) bool { return len(a) != len(b) })
}

// trie matches any of some sorted strings of one length. It tests a beginning that they
// share only once, since RGI_Emoji has thousands.
func (p *parser) trie(texts [][]rune) node {
	var choices alternation
	for _, group := range splitWhere(texts, func(a, b []rune) bool { return a[0] != b[0] }) {
		first, last := group[0], group[len(group)-1]
		shared := 1
		for shared < len(first) && first[shared] == last[shared] {
			shared++
		}

		choice := p.literal(first[:shared]...)
		if shared < len(first) {
			tails := make([][]rune, len(group))
			for i, text := range group {
				tails[i] = text[shared:]
			}
			choice = sequence{choice, p.trie(tails)}
		}
		choices = append(choices, choice)
	}
	return choices
}

// splitWhere cuts a list between each two neighbours that differ.
func splitWhere(texts [][]rune, differ func(a, b []rune) bool) (groups [][][]rune) {
	start := 0
	for end := 1; end <= len(texts); end++ {
		if end == len(texts) || differ(texts[end-1], texts[end]) {
			groups = append(groups, texts[start:end])
			start = end
		}
	}
	return groups
}
