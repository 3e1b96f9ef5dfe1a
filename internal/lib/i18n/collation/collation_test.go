package collation

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

func TestASCIIShortcutAgreesWithFullComparison(t *testing.T) {
	pieces := strings.Split("a|A|aa|b|c|C|ch|cs|d|dzs|h|i|I|l|ll|n|ny|v|w|y|z|0|1|09|10| |-|_|$|\t|\u030a|\u0308|é|я|中", "|")
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (text string) {
		for range random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}

	for name := range strings.FieldsSeq("en de sv da nb cs hu tr lt et cy sq hr ru ja zh fr-CA th") {
		locale, _ := cldr.Lookup(name)
		plain := DefaultOptions(locale)
		loose := Options{Usage: "search", Sensitivity: "base", Collation: "default", CaseFirst: "upper", Numeric: true, IgnorePunctuation: true}
		for _, o := range []Options{plain, loose} {
			c := New(locale, o)
			for range 4000 {
				stem := word()
				a, b := stem+word(), stem+word()
				got := c.Compare(a, b)
				want := c.compareInFull(a, b)
				if got != want {
					t.Fatalf("%s %+v: %q against %q is %d, want %d", name, o, a, b, got, want)
				}
			}
		}
	}
}

func TestNumbersSortByValue(t *testing.T) {
	locale, _ := cldr.Lookup("en")
	o := DefaultOptions(locale)
	o.Numeric = true
	want := []string{"0", "1.0.0", "1.2.0", "1.10.0", "٢", "009", "10", "999999999", "1000000000", "a0", "a1"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, New(locale, o).Compare)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
