package dates

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// Calendars lists those that can be formatted.
func Calendars() []string { return []string{"buddhist", "gregory", "iso8601", "persian"} }

// IsMissingCalendar reports whether CLDR defines a calendar that cannot be formatted here.
func IsMissingCalendar(name string) bool {
	switch name {
	case "chinese", "coptic", "dangi", "ethioaa", "ethiopic", "hebrew", "indian", "japanese", "roc",
		"islamic", "islamic-civil", "islamic-rgsa", "islamic-tbla", "islamic-umalqura":
		return true
	}
	return false
}

// PreferredCalendars lists those in use in a region, the default first.
func PreferredCalendars(region string) (names []string) {
	for _, key := range []string{region, "001"} {
		for _, name := range cldr.Shared(cldr.Supplemental).Under("calendarPreferenceData/" + key + "/") {
			names = append(names, strings.Replace(name, "gregorian", "gregory", 1))
		}
		if names != nil {
			break
		}
	}
	return names
}

// A calendar is a locale's data for one calendar. It does not change once it is made.
type calendar struct {
	locale    cldr.Locale
	name      string
	gregorian *cldr.Table

	// The patterns of dates are in patterns, below prefix.
	patterns *cldr.Table
	prefix   string

	candidates []candidate
}

type calendarKey struct {
	locale cldr.Locale
	name   string
}

var calendars sync.Map // calendarKey to *calendar

func calendarFor(locale cldr.Locale, name string) *calendar {
	key := calendarKey{locale, name}
	if found, ok := calendars.Load(key); ok {
		return found.(*calendar)
	}

	c := &calendar{locale: locale, name: name, gregorian: locale.Table(cldr.Dates)}
	c.patterns = c.gregorian
	switch name {
	case "iso8601":
		root, _ := cldr.Lookup("und")
		c.patterns = root.Table(cldr.Dates)
	case "buddhist", "persian":
		c.patterns, c.prefix = locale.Table(cldr.Calendars), name+"/"
		if c.patterns.Get(name, "dateFormats/full") == "" {
			c.prefix = "generic/"
		}
	}
	c.loadCandidates()
	calendars.Store(key, c)
	return c
}

func (c *calendar) isGregorian() bool { return c.name == "gregory" || c.name == "iso8601" }

func (c *calendar) patternText(path string) string {
	return cmp.Or(c.patterns.Get(c.prefix+path), c.gregorian.Get(path))
}

// atTime returns the pattern that joins a date of some style to a time.
func (c *calendar) atTime(style string) string {
	return cmp.Or(c.gregorian.Get("dateTimeFormats-atTime/standard", style), c.gregorian.Get("dateTimeFormats", style))
}

// word returns the name of an era, month, weekday or day period.
func (c *calendar) word(path ...string) string {
	key := strings.Join(path, "/")
	if c.isGregorian() {
		return c.gregorian.Get(key)
	}
	return cmp.Or(c.patterns.Get(c.name, key), c.gregorian.Get(key))
}

// words lists the names that a token can stand for, by their number, or nil if it has no such list.
func (c *calendar) words(t token) (names []string) {
	width := widthName(t.width)
	context := "format"
	if t.letter == 'L' || t.letter == 'c' {
		context = "stand-alone"
	}

	switch t.field() {
	case era:
		group := map[string]string{"abbreviated": "eraAbbr", "wide": "eraNames", "narrow": "eraNarrow"}[width]
		names = []string{c.word("eras", group, "0"), c.word("eras", group, "1")}
	case month:
		for number := 1; number <= 12 && !t.isNumeric(); number++ {
			names = append(names, c.word("months", context, width, strconv.Itoa(number)))
		}
	case weekday:
		for _, key := range Weekdays {
			names = append(names, c.word("days", context, width, key))
		}
	case dayPeriod:
		names = []string{c.word("dayPeriods/format", width, "am"), c.word("dayPeriods/format", width, "pm")}
	}
	return names
}

// Weekdays are CLDR's keys for the days, in the order of [time.Weekday].
var Weekdays = [...]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

func widthName(width int) string {
	switch width {
	case 4:
		return "wide"
	case 5:
		return "narrow"
	case 6:
		return "short"
	}
	return "abbreviated"
}

// flexiblePeriod returns a phrase such as "in the evening", or "".
func (c *calendar) flexiblePeriod(t token, hours int, onTheHour bool) string {
	name := func(period string) string { return c.word("dayPeriods/format", widthName(t.width), period) }
	if hours == 12 && onTheHour && c.gregorian.Get("dayPeriodRules/noon/_at") != "" && name("noon") != "" {
		return name("noon")
	}
	for key, start := range c.gregorian.Under("dayPeriodRules/") {
		period, isStart := strings.CutSuffix(key, "/_from")
		if !isStart || t.letter != 'B' {
			continue
		}
		from, _ := strconv.Atoi(start[:2])
		before, _ := strconv.Atoi(c.gregorian.Get("dayPeriodRules", period, "_before")[:2])
		if (hours-from+24)%24 < (before-from+24)%24 {
			return name(period)
		}
	}
	return ""
}

// A reading is a moment as a calendar and a clock show it.
type reading struct {
	time   time.Time
	values [fieldCount]int // Months count from 1, and the fraction is in milliseconds.
}

func (c *calendar) read(t time.Time) reading {
	r := reading{time: t}
	v := &r.values
	_, offset := t.Zone()
	wall := t.UTC().Add(time.Duration(offset) * time.Second)

	var gregorianMonth time.Month
	v[year], gregorianMonth, v[day] = wall.Date()
	v[month], v[weekday] = int(gregorianMonth), int(wall.Weekday())
	v[hour], v[minute], v[second] = wall.Clock()
	v[dayPeriod], v[fraction] = v[hour]/12, wall.Nanosecond()/1e6

	switch {
	case c.name == "buddhist":
		v[year] += 543
	case c.name == "persian":
		v[year], v[month], v[day] = persianDate(floorDivide(int(wall.Unix()), 24*60*60))
	case v[year] > 0:
		v[era] = 1
	default:
		v[year] = 1 - v[year]
	}
	return r
}

// persianDate converts days since 1970, by the rule that has 8 leap years in 33.
func persianDate(days int) (y, m, d int) {
	const daysBefore1970, daysIn33Years = 492268, 33*365 + 8
	days += daysBefore1970
	y = 1 + floorDivide(33*days+3, daysIn33Years)
	days -= 365*(y-1) + floorDivide(8*y+21, 33)

	// Six months of 31 days come first, and then those of 30.
	if days < 6*31 {
		return y, days/31 + 1, days%31 + 1
	}
	days -= 6 * 31
	return y, days/30 + 7, days%30 + 1
}

func floorDivide(a, b int) int { return (a - (a%b+b)%b) / b }

// HourCycles are the names of the ways to count hours, in the order of their pattern letters.
var HourCycles = []string{"h12", "h11", "h23", "h24"}

func hourLetter(cycle string) byte { return fields[hour].letters[slices.Index(HourCycles, cycle)] }

// PreferredHourCycle returns the one that a language uses in a region.
func PreferredHourCycle(language, region string) string {
	letter := cmp.Or(cldr.Shared(cldr.Supplemental).Get("timeData", language+"-"+region, "_preferred"), cldr.ForRegion("timeData", region, "/_preferred"))
	return HourCycles[strings.Index(fields[hour].letters, letter)]
}
