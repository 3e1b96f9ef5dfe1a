package intl

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// dateFields holds the width of each field that is shown, such as "numeric".
type dateFields struct {
	weekday, era, year, month, day string
	hour, minute, second, zone     string
	fractionDigits                 int
}

type dateFormat struct {
	dateFields
	dateLocale
	options   *options
	location  *time.Location
	hourCycle string
	pattern   string
}

// A dateUse says which fields a caller needs, and which it shows if given none.
type dateUse struct {
	needsDate, needsTime bool
	showsDate, showsTime bool
}

func dateTimeFormatClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[dateFormat]{"DateTimeFormat", jsbind.Legacy, supportsDates, dateUse{true, true, true, false}.newFormat})
	format := func(f *dateFormat, date jsbind.Value) parts {
		if jsbind.IsUndefined(date) {
			date = r.Invoke(r.Intrinsic("Date"), "now")
		}
		instant := date.ToFloat()
		if math.IsNaN(instant) || math.Abs(instant) > 8.64e15 {
			panic(r.NewError("RangeError", "Invalid time value"))
		}
		return f.format(instant)
	}
	boundMethod(r, class, "format", 1, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		return r.String(plainSpaces(format(f, c.Argument(0))))
	})
	class.Method("formatToParts", 1, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		return format(f, c.Argument(0)).array(r)
	})
	return class.Constructor
}

func (use dateUse) newFormat(o *options) *dateFormat {
	f := &dateFormat{options: o}
	f.dateLocale, _ = dateLocaleFor(o.locale)
	o.only("calendar", "gregory")
	o.only("numberingSystem", "latn")
	o.require(o.text("dayPeriod", "") == "", "dayPeriod")
	f.location = readTimeZone(o)
	f.readFields(o)

	dateStyle := o.text("dateStyle", "", "full", "long", "medium", "short")
	timeStyle := o.text("timeStyle", "", "full", "long", "medium", "short")
	styled := dateStyle != "" || timeStyle != ""
	if styled {
		if f.dateFields != (dateFields{}) || !use.needsDate && dateStyle != "" || !use.needsTime && timeStyle != "" {
			panic(o.realm.NewError("TypeError", "Invalid option : "+cmp.Or(dateStyle, timeStyle)+" style cannot be used here"))
		}
		f.applyStyles(dateStyle, timeStyle)
	} else if !(use.needsDate && f.hasDate() || use.needsTime && f.hasTime()) {
		if use.showsDate {
			f.year, f.month, f.day = "numeric", "numeric", "numeric"
		}
		if use.showsTime {
			f.hour, f.minute, f.second = "numeric", "numeric", "numeric"
		}
	}

	f.readHourCycle(o)
	f.choosePattern()
	if styled {
		o.report("dateStyle", dateStyle)
		o.report("timeStyle", timeStyle)
	} else {
		f.reportFields(o)
	}
	return f
}

type fieldOption struct {
	name   string
	width  *string
	widths []string
}

func (f *dateFields) fieldOptions() []fieldOption {
	words, digits := []string{"narrow", "short", "long"}, []string{"2-digit", "numeric"}
	return []fieldOption{
		{"weekday", &f.weekday, words}, {"era", &f.era, words},
		{"year", &f.year, digits}, {"month", &f.month, append(words, digits...)}, {"day", &f.day, digits},
		{"hour", &f.hour, digits}, {"minute", &f.minute, digits}, {"second", &f.second, digits},
		{"timeZoneName", &f.zone, []string{"short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"}},
	}
}

func (f *dateFields) readFields(o *options) {
	for _, field := range f.fieldOptions() {
		*field.width = o.text(field.name, "", field.widths...)
	}
	f.fractionDigits = max(o.integer("fractionalSecondDigits", 1, 3), 0)
	o.require(f.zone != "shortGeneric" && f.zone != "longGeneric", "generic zone names")
}

func (f *dateFields) reportFields(o *options) {
	for _, field := range f.fieldOptions() {
		o.report(field.name, *field.width)
	}
	if f.fractionDigits > 0 {
		o.reportInt("fractionalSecondDigits", f.fractionDigits)
	}
}

func (f *dateFields) hasDate() bool {
	return f.weekday+f.year+f.month+f.day != ""
}

func (f *dateFields) hasTime() bool {
	return f.hour+f.minute+f.second != "" || f.fractionDigits > 0
}

func (f *dateFormat) readHourCycle(o *options) {
	f.hourCycle = o.text("hourCycle", cmp.Or(o.locale.TypeForKey("hc"), f.usualCycle), "h11", "h12", "h23", "h24")
	if twelve, given := o.get("hour12"); given {
		if f.hourCycle = "h23"; twelve.ToBoolean() {
			f.hourCycle = "h12"
		}
	}
	if f.hour != "" {
		o.report("hourCycle", f.hourCycle)
		o.reportValue("hour12", o.realm.Bool(f.twelveHours()))
	}
}

func (f *dateFormat) twelveHours() bool {
	return f.hourCycle == "h11" || f.hourCycle == "h12"
}

// format fills in the pattern, in which % and a letter stand for a field.
func (f *dateFormat) format(instant float64) (p parts) {
	t := time.UnixMilli(int64(instant)).In(f.location)
	for i := 0; i < len(f.pattern); i++ {
		if f.pattern[i] == '%' {
			i++
			p.add(f.field(f.pattern[i], t))
		} else {
			p.add("literal", f.pattern[i:i+1])
		}
	}
	return p
}

// plainSpaces joins parts as V8 does, which keeps the narrow space only in parts.
func plainSpaces(p parts) string {
	return strings.ReplaceAll(p.String(), narrowSpace, " ")
}

func (f *dateFormat) field(letter byte, t time.Time) (kind, text string) {
	switch letter {
	case 'E':
		return "weekday", abbreviate(t.Weekday().String(), f.weekday)
	case 'G':
		return "era", eraName(t.Year(), f.era)
	case 'y':
		return "year", digits(max(t.Year(), 1-t.Year()), f.year)
	case 'M':
		return "month", f.monthName(t.Month())
	case 'd':
		return "day", digits(t.Day(), f.day)
	case 'h':
		return "hour", digits(f.clockHour(t.Hour()), f.hour)
	case 'm':
		return "minute", digits(t.Minute(), f.minute)
	case 's':
		return "second", digits(t.Second(), f.second)
	case 'S':
		return "fractionalSecond", fmt.Sprintf("%09d", t.Nanosecond())[:f.fractionDigits]
	case 'a':
		return "dayPeriod", f.periods[t.Hour()/12]
	}
	return "timeZoneName", f.zoneName(t)
}

func digits(value int, width string) string {
	if width == "2-digit" {
		return fmt.Sprintf("%02d", value%100)
	}
	return strconv.Itoa(value)
}

func abbreviate(word, width string) string {
	switch width {
	case "narrow":
		return word[:1]
	case "short":
		return word[:3]
	}
	return word
}

func eraName(year int, width string) string {
	long, short := "Anno Domini", "AD"
	if year < 1 {
		long, short = "Before Christ", "BC"
	}
	switch width {
	case "long":
		return long
	case "narrow":
		return short[:1]
	}
	return short
}

func (f *dateFormat) monthName(month time.Month) string {
	switch {
	case f.numericMonth():
		return digits(int(month), f.month)
	case f.british && month == time.September && f.month == "short":
		return "Sept"
	}
	return abbreviate(month.String(), f.month)
}

func (f *dateFormat) clockHour(hour int) int {
	switch f.hourCycle {
	case "h11":
		return hour % 12
	case "h12":
		return (hour+11)%12 + 1
	case "h24":
		return (hour+23)%24 + 1
	}
	return hour
}
