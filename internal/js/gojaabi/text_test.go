package gojaabi

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dop251/goja/unistring"
)

func TestWideFormAgreesWithGojas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "plain words ", "é", "世界", "😀", "\xff", "\xe2\x82"}
	for range 2000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		if got, want := wideForm(text), unistring.Scan(text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %x, want %x", text, got, want)
		}
	}
}
