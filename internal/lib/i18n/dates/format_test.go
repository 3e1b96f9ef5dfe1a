package dates

import (
	"strings"
	"testing"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
)

// The data is trusted, so a pattern of an unforeseen form in a rare locale would panic or leave a hole.
func TestEveryLocaleFormats(t *testing.T) {
	zone, _ := FindZone("America/St_Johns")
	start := time.Date(2024, 9, 5, 7, 4, 9, 0, time.UTC)

	for locale := range cldr.Locales() {
		calendar := PreferredCalendars(locale.Region)[0]
		base := Options{Calendar: calendar, System: numbers.DefaultSystem(locale), HourCycle: PreferredHourCycle(locale.Language, locale.Region)}
		styled, fields, clock := base, base, base
		styled.DateStyle, styled.TimeStyle = "full", "full"
		fields.Skeleton, clock.Skeleton = "GyMMMEd", "BHmv"

		for _, o := range []Options{styled, fields, clock} {
			f := NewFormat(locale, o)
			span, isRange := f.FormatRange(start, start.AddDate(0, 1, 1), zone)
			text := f.Format(start, zone).String()
			if !isRange || text == "" || strings.ContainsAny(text+span.String(), "{}") {
				t.Errorf("%s %+v: %q and %q", locale.Name, o, text, span)
			}
		}
	}
}
