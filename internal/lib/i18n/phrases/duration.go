package phrases

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// The positions of the units in a [Duration].
const (
	Years = iota
	Months
	Weeks
	Days
	Hours
	Minutes
	Seconds
	Milliseconds
	Microseconds
	Nanoseconds
	UnitCount
)

// DurationUnits names the units, in the singular.
var DurationUnits = [UnitCount]string{"year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond"}

// A Duration has a whole amount of each unit, all of the same sign.
type Duration [UnitCount]float64

// Nanoseconds adds up the units from first on, each of which is 1,000 of the next.
func (d Duration) Nanoseconds(first int) *big.Int {
	total := new(big.Int)
	for _, amount := range d[first:] {
		exact, _ := big.NewFloat(amount).Int(nil)
		total.Add(total.Mul(total, big.NewInt(1000)), exact)
	}
	return total
}

// A UnitStyle says how one unit of a duration is shown.
type UnitStyle struct {
	// Style is a width, "numeric", "2-digit", or "fractional" for a unit that is part of the one before.
	Style  string
	Always bool // Even if it is zero.
}

// IsNumeric reports whether the unit is written as on a clock.
func (u UnitStyle) IsNumeric() bool { return u.Style == "numeric" || u.Style == "2-digit" }

// A DurationFormat has the options of Intl.DurationFormat, already checked.
type DurationFormat struct {
	Locale           cldr.Locale
	System, Style    string
	Units            [UnitCount]UnitStyle
	FractionalDigits int // Negative for as many as are needed.

	formats map[numbers.Options]*numbers.Format
}

// Format writes a duration.
func (f *DurationFormat) Format(d Duration) parts.List {
	var items []parts.List
	for unit, style := range f.Units {
		if style.IsNumeric() {
			if clock := f.clock(d, unit, len(items) == 0); clock != nil {
				items = append(items, clock)
			}
			break
		}
		if f.isShown(d, unit) {
			items = append(items, f.amount(d, unit, len(items) == 0))
		}
		if f.hasFraction(unit) {
			break
		}
	}

	style := f.Style
	if style == "digital" {
		style = "short"
	}
	return NewListFormat(f.Locale, "unit", style).Format(items)
}

func (f *DurationFormat) hasFraction(unit int) bool {
	return unit < Nanoseconds && f.Units[unit+1].Style == "fractional"
}

func (f *DurationFormat) isShown(d Duration, unit int) bool {
	return f.Units[unit].Always || d[unit] != 0 || f.hasFraction(unit) && d.Nanoseconds(unit).Sign() != 0
}

// clock writes the units from first to seconds, such as "1:02:03".
func (f *DurationFormat) clock(d Duration, first int, leads bool) (list parts.List) {
	hours := first == Hours && f.isShown(d, Hours)
	seconds := f.isShown(d, Seconds)
	minutes := first <= Minutes && (hours && seconds || f.isShown(d, Minutes))

	for i, shown := range []bool{hours, minutes, seconds} {
		if !shown {
			continue
		}
		if list != nil {
			list = list.Add(parts.Literal, numbers.NewSystem(f.Locale, "latn").Symbol("timeSeparator"))
		}
		list = append(list, f.amount(d, Hours+i, leads && list == nil)...)
	}
	return list
}

// amount writes one unit. The one that leads carries the sign of the whole duration.
func (f *DurationFormat) amount(d Duration, unit int, leads bool) parts.List {
	o := numbers.DefaultOptions(f.System)
	switch style := f.Units[unit].Style; style {
	case "2-digit":
		o.MinInteger, o.Grouping = 2, ""
	case "numeric":
		o.Grouping = ""
	default:
		o.Style, o.Unit, o.UnitDisplay = "unit", DurationUnits[unit], style
	}

	exact, _ := big.NewFloat(d[unit]).Int(nil)
	exponent := 0
	if f.hasFraction(unit) {
		exact, exponent = d.Nanoseconds(unit), -3*(Nanoseconds-unit)
		o.MaxFraction, o.Mode = 9, "trunc"
		if f.FractionalDigits >= 0 {
			o.MinFraction, o.MaxFraction = f.FractionalDigits, f.FractionalDigits
		}
	}
	text := exact.Abs(exact).String() + "e" + strconv.Itoa(exponent)
	if leads && slices.Min(d[:]) < 0 {
		text = "-" + text
	}

	if f.formats == nil {
		f.formats = map[numbers.Options]*numbers.Format{}
	}
	if f.formats[o] == nil {
		f.formats[o] = numbers.NewFormat(f.Locale, o)
	}
	return f.formats[o].Format(numbers.Parse(text)).Measuring(DurationUnits[unit])
}
