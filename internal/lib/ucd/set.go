package ucd

import (
	"cmp"
	"slices"
	"unicode"
)

// A Range is the code points from First to Last, both included.
type Range struct{ First, Last rune }

// A Set is a list of ranges in ascending order that neither overlap nor touch.
// No method changes its receiver, so sets may be shared.
type Set []Range

// NewSet makes a set of any ranges, and reuses their storage.
func NewSet(ranges ...Range) Set {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.First, b.First) })
	set := Set(ranges[:0])
	for _, next := range ranges {
		if last := len(set) - 1; last >= 0 && next.First <= set[last].Last+1 {
			set[last].Last = max(set[last].Last, next.Last)
		} else {
			set = append(set, next)
		}
	}
	return set
}

// Contains reports whether char is in the set.
func (s Set) Contains(char rune) bool {
	low, high := 0, len(s)
	for low < high {
		middle := int(uint(low+high) / 2)
		if s[middle].Last < char {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low < len(s) && s[low].First <= char
}

// Complement returns the code points that are not in the set.
func (s Set) Complement() Set {
	rest := make(Set, 0, len(s)+1)
	next := rune(0)
	for _, taken := range s {
		if taken.First > next {
			rest = append(rest, Range{next, taken.First - 1})
		}
		next = taken.Last + 1
	}
	if next <= unicode.MaxRune {
		rest = append(rest, Range{next, unicode.MaxRune})
	}
	return rest
}

// Union returns the code points that are in either set.
func (s Set) Union(other Set) Set {
	return NewSet(slices.Concat(s, other)...)
}

// Subtract returns the code points that are in s but not in other.
func (s Set) Subtract(other Set) Set {
	return s.Complement().Union(other).Complement()
}

// Intersect returns the code points that are in both sets.
func (s Set) Intersect(other Set) Set {
	return s.Subtract(other.Complement())
}
