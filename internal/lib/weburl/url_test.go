package weburl

import (
	"math/rand/v2"
	"testing"
)

func TestSerialisedURLParsesToItself(t *testing.T) {
	pieces := []string{"http:", "file:", "x:", "//", "/", `\`, ".", "..", "%2e", "a", "B", "@", ":", "80", "?", "#", " ", "[::1]", "é", "C|", "0x7f"}
	base, _ := Parse("https://u:p@host/a/b?q#f", nil)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		input := ""
		for range random.IntN(8) {
			input += pieces[random.IntN(len(pieces))]
		}
		if first, ok := Parse(input, &base); ok {
			if second, ok := Parse(first.String(), nil); !ok || second != first {
				t.Fatalf("%q: %+v became %+v", input, first, second)
			}
		}
	}
}

func TestRequestTargetParsesWithoutAllocating(t *testing.T) {
	base, _ := Parse("http://localhost:3000", nil)
	if allocations := testing.AllocsPerRun(10, func() { Parse("/users/7?name=ada&page=2", &base) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
