package coverage

import (
	"cmp"
	"slices"
)

// blockRanges returns the fewest ranges that say how often each part of a function ran. Tools
// count a range as a branch, so they are joined just where V8's would be.
func blockRanges(whole Range, blocks []Block, counts []int64) []Range {
	ranges := make([]Range, 0, len(blocks))
	for _, block := range blocks {
		if whole.Start <= block.Start && block.Start < whole.End {
			ranges = append(ranges, Range{block.Start, min(block.End, whole.End), counts[block.Counter]})
		}
	}
	slices.SortStableFunc(ranges, outerFirst)
	ranges = closeRanges(whole, ranges)
	ranges = joinNeighbours(whole, ranges)
	slices.SortStableFunc(ranges, outerFirst)
	ranges = keep(whole, ranges, func(r *Range, parent Range, _ *Range) bool { return r.Count != parent.Count })
	ranges = joinNeighbours(whole, ranges)
	return slices.DeleteFunc(ranges, func(r Range) bool { return r.Start >= r.End })
}

func outerFirst(a, b Range) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }

// keep filters sorted ranges, which wanted may change. It is given the nearest kept range around each,
// and the next range if that is in the same parent.
func keep(whole Range, ranges []Range, wanted func(r *Range, parent Range, next *Range) bool) []Range {
	kept, around := ranges[:0], []Range{whole}
	for i := range ranges {
		r := &ranges[i]
		for len(around) > 1 && around[len(around)-1].End <= r.Start {
			around = around[:len(around)-1]
		}
		parent := around[len(around)-1]
		var next *Range
		if i+1 < len(ranges) && ranges[i+1].Start < parent.End {
			next = &ranges[i+1]
		}
		if wanted(r, parent, next) {
			around, kept = append(around, *r), append(kept, *r)
		}
	}
	return kept
}

// closeRanges gives each open range an end. One that starts with a closed range is not needed.
func closeRanges(whole Range, ranges []Range) []Range {
	ranges = slices.CompactFunc(ranges, func(later, earlier Range) bool {
		return later.Start == earlier.Start && (later.End == Open || earlier.End == Open)
	})
	return keep(whole, ranges, func(r *Range, parent Range, next *Range) bool {
		switch {
		case r.End != Open:
			r.End = min(r.End, parent.End)
		case next != nil:
			r.End = next.Start
		case parent == whole:
			r.End = whole.End - 1 // A function's last brace runs whichever way it returns.
		default:
			r.End = parent.End
		}
		return true
	})
}

func joinNeighbours(whole Range, ranges []Range) []Range {
	return keep(whole, ranges, func(r *Range, _ Range, next *Range) bool {
		if next == nil || next.Start != r.End || next.Count != r.Count {
			return true
		}
		next.Start = r.Start
		return false
	})
}
