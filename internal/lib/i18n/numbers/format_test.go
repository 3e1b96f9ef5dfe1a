package numbers

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// The data is trusted, so a pattern of an unforeseen form in a rare locale would panic or leave a hole.
func TestEveryLocaleFormats(t *testing.T) {
	for locale := range cldr.Locales() {
		plain := DefaultOptions(DefaultSystem(locale))
		compact, money, speed := plain, plain, plain
		compact.Notation, compact.CompactDisplay = "compact", "long"
		money.Style, money.Currency, money.CurrencyDisplay, money.CurrencySign = "currency", "EUR", "name", "standard"
		speed.Style, speed.Unit, speed.UnitDisplay = "unit", "foot-per-byte", "long"

		for _, o := range []Options{plain, compact, money, speed} {
			f := NewFormat(locale, o)
			for _, x := range []float64{0, 1, 2, -1234567.5, 1e30} {
				d := FromFloat(x)
				text := f.Text(d)
				if text == "" || text != f.Format(d).String() || strings.ContainsAny(f.FormatRange(d, FromFloat(7)).String(), "{}#") {
					t.Errorf("%s %+v: %v is %q", locale.Name, o, x, text)
				}
			}
		}
	}
}

func TestFromFloatAgreesWithParse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x, _ := strconv.ParseFloat(strconv.Itoa(random.IntN(2000)-1000)+"e"+strconv.Itoa(random.IntN(60)-30), 64)
		got := FromFloat(x)
		want := Parse(strconv.FormatFloat(x, 'e', -1, 64))
		if got != want {
			t.Fatalf("%v: got %+v, want %+v", x, got, want)
		}
	}
}
