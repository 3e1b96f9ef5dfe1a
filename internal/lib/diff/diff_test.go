package diff

import (
	"math/rand/v2"
	"testing"
)

func TestEditsAreCompleteAndShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (s string) {
		for range random.IntN(10) {
			s += string(rune('a' + random.IntN(3)))
		}
		return s
	}
	for range 2000 {
		actual, expected := word(), word()
		var gotActual, gotExpected string
		shared := 0
		for _, edit := range Edits(len(actual), len(expected), func(a, e int) bool { return actual[a] == expected[e] }) {
			if edit.Side != Expected {
				gotActual += string(actual[edit.Actual])
			}
			if edit.Side != Actual {
				gotExpected += string(expected[edit.Expected])
			}
			if edit.Side == Both {
				shared++
			}
		}
		if gotActual != actual || gotExpected != expected || shared != longestCommon(actual, expected) {
			t.Fatalf("%q, %q: got %q, %q with %d shared", actual, expected, gotActual, gotExpected, shared)
		}
	}
}

func longestCommon(a, b string) int {
	switch {
	case a == "" || b == "":
		return 0
	case a[0] == b[0]:
		return 1 + longestCommon(a[1:], b[1:])
	}
	return max(longestCommon(a[1:], b), longestCommon(a, b[1:]))
}
