package coverage

import (
	"math"
	"slices"
	"sort"
)

// mergeFunctions adds the runs of a script's functions to those that are known.
func mergeFunctions(known, more []FunctionCoverage) []FunctionCoverage {
	type identity struct {
		name       string
		start, end int
	}
	identify := func(f FunctionCoverage) identity { return identity{f.Name, f.Ranges[0].Start, f.Ranges[0].End} }

	places := make(map[identity]int, len(known))
	for i, function := range known {
		places[identify(function)] = i
	}
	for _, function := range more {
		i, found := places[identify(function)]
		if !found {
			known = append(known, function)
			continue
		}
		known[i].Ranges = mergeRanges(known[i].Ranges, function.Ranges)
		known[i].IsBlockCoverage = known[i].IsBlockCoverage || function.IsBlockCoverage
	}
	slices.SortStableFunc(known, func(a, b FunctionCoverage) int { return outerFirst(a.Ranges[0], b.Ranges[0]) })
	return known
}

// mergeRanges adds up two runs of a function. It keeps each range that ran, and what ran in neither.
func mergeRanges(a, b []Range) []Range {
	whole := Range{a[0].Start, a[0].End, a[0].Count + b[0].Count}
	if whole.Count == 0 {
		return []Range{whole}
	}

	first, second := newProfile(a), newProfile(b)
	var merged []Range
	for _, r := range slices.Concat(a[1:], b[1:]) {
		if r.Count > 0 {
			merged = append(merged, Range{r.Start, r.End, first.countOf(r) + second.countOf(r)})
		}
	}
	for _, piece := range first.pieces {
		for i := second.pieceAt(piece.Start); piece.Count == 0 && i < len(second.pieces) && second.pieces[i].Start < piece.End; i++ {
			if other := second.pieces[i]; other.Count == 0 {
				merged = append(merged, Range{max(piece.Start, other.Start), min(piece.End, other.End), 0})
			}
		}
	}
	slices.SortStableFunc(merged, outerFirst)
	return append([]Range{whole}, slices.Compact(merged)...)
}

// A profile is nested ranges, cut into pieces that do not overlap.
type profile struct {
	pieces []Range
	counts map[[2]int]int64
}

func newProfile(ranges []Range) profile {
	p := profile{counts: make(map[[2]int]int64, len(ranges))}
	var around []Range
	reached := ranges[0].Start
	advance := func(to int) {
		for len(around) > 0 {
			inner := around[len(around)-1]
			if end := min(inner.End, to); end > reached {
				p.pieces, reached = append(p.pieces, Range{reached, end, inner.Count}), end
			}
			if inner.End > to {
				return
			}
			around = around[:len(around)-1]
		}
	}
	for _, r := range ranges {
		advance(r.Start)
		around = append(around, r)
		p.counts[[2]int{r.Start, r.End}] = r.Count
	}
	advance(math.MaxInt)
	return p
}

func (p profile) pieceAt(offset int) int {
	return sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].End > offset })
}

func (p profile) countOf(r Range) int64 {
	if count, same := p.counts[[2]int{r.Start, r.End}]; same {
		return count
	}
	if i := p.pieceAt(r.Start); i < len(p.pieces) {
		return p.pieces[i].Count
	}
	return 0
}
