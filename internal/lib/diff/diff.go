// Package diff finds a shortest edit script between two sequences with Myers's
// algorithm, breaking ties as the diffs in Node's assertion messages do.
package diff

import "slices"

// Side says which sequence an item is in. The values are those of util.diff.
type Side int

// The sides.
const (
	Expected Side = -1
	Both     Side = 0
	Actual   Side = 1
)

// maxEdits bounds the search, whose memory is quadratic in the edit distance.
const maxEdits = 4000

// An Edit is one item of the result. An index is valid if the item is on its side.
type Edit struct {
	Side             Side
	Actual, Expected int
}

// Edits returns the items of two sequences of the given lengths, merged in
// order. Sequences that differ in thousands of places are not aligned at all.
func Edits(actual, expected int, equal func(a, e int) bool) []Edit {
	// reach[d][i] is how far into actual d edits can get on diagonal 2i-d.
	var reach [][]int32
	for d := 0; d <= maxEdits; d++ {
		row := make([]int32, d+1)
		for i := range row {
			a := 0
			if d > 0 {
				_, a = step(reach[d-1], i)
			}
			e := a - (2*i - d)
			for a < actual && e < expected && equal(a, e) {
				a, e = a+1, e+1
			}
			if a >= actual && e >= expected {
				return trace(reach, i, actual, expected)
			}
			row[i] = int32(a)
		}
		reach = append(reach, row)
	}

	edits := make([]Edit, 0, actual+expected)
	for a := range actual {
		edits = append(edits, Edit{Side: Actual, Actual: a})
	}
	for e := range expected {
		edits = append(edits, Edit{Side: Expected, Expected: e})
	}
	return edits
}

// step chooses the edit that leads furthest onto diagonal i from the previous
// row, and returns the position in actual after it.
func step(previous []int32, i int) (Side, int) {
	if i == 0 || i < len(previous) && previous[i-1] < previous[i] {
		return Expected, int(previous[i])
	}
	return Actual, int(previous[i-1]) + 1
}

// trace walks back from the end of both sequences, which lies on diagonal i.
func trace(reach [][]int32, i, a, e int) []Edit {
	var edits []Edit
	for d := len(reach); ; d-- {
		side, start := Both, 0
		if d > 0 {
			side, start = step(reach[d-1], i)
		}
		for a > start {
			a, e = a-1, e-1
			edits = append(edits, Edit{Both, a, e})
		}
		switch side {
		case Both:
			slices.Reverse(edits)
			return edits
		case Actual:
			a, i = a-1, i-1
		case Expected:
			e--
		}
		edits = append(edits, Edit{side, a, e})
	}
}
