package phrases

import (
	"cmp"
	"math"
	"strconv"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// A RelativeTimeFormat writes phrases such as "in 2 days".
type RelativeTimeFormat struct {
	data   *cldr.Table
	number *numbers.Format
	width  string
	idioms bool
}

// NewRelativeTimeFormat prepares a format. With idioms, it prefers words such as "yesterday".
func NewRelativeTimeFormat(locale cldr.Locale, system, style string, idioms bool) *RelativeTimeFormat {
	return &RelativeTimeFormat{locale.Table(cldr.Phrases), numbers.NewFormat(locale, numbers.DefaultOptions(system)), widthSuffix(style), idioms}
}

// Format takes a finite amount of a unit, such as "day".
func (f *RelativeTimeFormat) Format(amount float64, unit string) parts.List {
	field := unit + f.width
	if f.idioms && math.Abs(amount) <= 2 && amount == math.Trunc(amount) {
		if idiom := f.data.Get(field, "relative-type-"+strconv.Itoa(int(amount))); idiom != "" {
			return parts.List{}.Add(parts.Literal, idiom)
		}
	}

	key := "relativeTime-type-future/relativeTimePattern-count-"
	if math.Signbit(amount) {
		key = "relativeTime-type-past/relativeTimePattern-count-"
	}
	size := numbers.FromFloat(math.Abs(amount))
	pattern := cmp.Or(f.data.Get(field, key+f.number.Category(size)), f.data.Get(field, key+numbers.Other))
	return parts.Substitute(pattern, f.number.Format(size).Measuring(unit))
}
