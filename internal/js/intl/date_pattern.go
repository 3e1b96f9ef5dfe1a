package intl

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// A dateLocale is how a locale arranges a date. Without hasWords it can only
// write whole dates in digits, and times.
type dateLocale struct {
	hasWords, british bool

	// numeric is the pattern of a date in digits, and joiner comes before a time.
	numeric, joiner string

	// padsDate and padsHour are set if those always have two digits.
	padsDate, padsHour bool

	usualCycle string
	periods    [2]string

	// abbreviations are the zones that the locale knows by their letters.
	abbreviations, offsetPrefix string
}

func dateLocaleFor(tag language.Tag) (dateLocale, bool) {
	const americanZones = "AST ADT EST EDT CST CDT MST MDT PST PDT AKST AKDT HST"
	switch baseName(tag) {
	case "en-US":
		return dateLocale{hasWords: true, numeric: "%M/%d/%y", joiner: ", ", usualCycle: "h12",
			periods: [2]string{"AM", "PM"}, abbreviations: americanZones}, true
	case "en-GB":
		return dateLocale{hasWords: true, british: true, numeric: "%d/%M/%y", joiner: ", ", padsDate: true, padsHour: true, usualCycle: "h23",
			periods: [2]string{"am", "pm"}, abbreviations: "BST WET WEST CET CEST EET EEST"}, true
	case "en-CA":
		return dateLocale{numeric: "%y-%M-%d", joiner: ", ", padsDate: true, usualCycle: "h12", periods: [2]string{"a.m.", "p.m."}}, true
	case "sv-SE":
		return dateLocale{numeric: "%y-%M-%d", joiner: " ", padsDate: true, padsHour: true, usualCycle: "h23"}, true
	case "de-DE":
		return dateLocale{numeric: "%d.%M.%y", joiner: ", ", padsHour: true, usualCycle: "h23"}, true
	case "fr-FR":
		return dateLocale{numeric: "%d/%M/%y", joiner: " ", padsDate: true, padsHour: true, usualCycle: "h23"}, true
	case "pt-BR":
		return dateLocale{numeric: "%d/%M/%y", joiner: ", ", padsDate: true, padsHour: true, usualCycle: "h23"}, true
	case "ru-RU":
		return dateLocale{numeric: "%d.%M.%y", joiner: ", ", padsDate: true, padsHour: true, usualCycle: "h23"}, true
	case "ja-JP":
		return dateLocale{numeric: "%y/%M/%d", joiner: " ", usualCycle: "h23"}, true
	case "zh-CN":
		return dateLocale{numeric: "%y/%M/%d", joiner: " ", padsHour: true, usualCycle: "h23"}, true
	}
	return dateLocale{}, false
}

func supportsDates(tag language.Tag) bool {
	_, known := dateLocaleFor(tag)
	calendar, numbers := tag.TypeForKey("ca"), tag.TypeForKey("nu")
	return known && (calendar == "" || calendar == "gregory") && (numbers == "" || numbers == "latn")
}

func (f *dateFields) numericMonth() bool {
	return f.month == "numeric" || f.month == "2-digit"
}

// applyStyles turns dateStyle and timeStyle into fields.
func (f *dateFormat) applyStyles(date, clock string) {
	f.options.require(f.hasWords, "dateStyle and timeStyle")
	if date != "" {
		f.year, f.day = "numeric", "numeric"
		f.month = map[string]string{"full": "long", "long": "long", "medium": "short", "short": "numeric"}[date]
	}
	if date == "full" {
		f.weekday = "long"
	} else if date == "short" && !f.british {
		f.year = "2-digit"
	}

	if clock != "" {
		f.hour, f.minute = "numeric", "numeric"
		f.zone = map[string]string{"full": "long", "long": "short"}[clock]
	}
	if clock != "" && clock != "short" {
		f.second = "numeric"
	}
}

func (f *dateFormat) choosePattern() {
	if !f.hasWords {
		wholeDate := f.year != "" && f.numericMonth() && f.day != ""
		f.options.require(f.weekday+f.era+f.zone == "" && (wholeDate || !f.hasDate()) && (f.minute != "" || !f.hasTime()) &&
			(f.hour == "" || !f.twelveHours() || f.periods[0] != ""), "these fields")
	}

	date, clock := f.datePattern(), f.timePattern()
	joiner := f.joiner
	if f.month == "long" {
		joiner = " at "
	} else if date == "%E" && f.hasTime() {
		joiner = " "
	}
	f.pattern = join(joiner, date, clock)
}

// join joins the pieces that are not empty.
func join(separator string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), separator)
}

// shown returns pattern if a field has a width, and otherwise "".
func shown(width, pattern string) string {
	if width == "" {
		return ""
	}
	return pattern
}

func (f *dateFormat) datePattern() string {
	weekday, era := shown(f.weekday, "%E"), shown(f.era, "%G")
	year, month, day := shown(f.year, "%y"), shown(f.month, "%M"), shown(f.day, "%d")

	switch {
	case month == "" && !f.british:
		return join(" ", year, era, day, weekday)
	case month == "":
		return join(" ", year, era, weekday, day)
	case f.numericMonth():
		if f.padsDate && year+day != "" {
			f.month, f.day = "2-digit", shown(day, "2-digit")
		}
		separator := f.numeric[2:3]
		fields := strings.NewReplacer("%y", year, "%d", day).Replace(f.numeric)
		return join(", ", weekday, join(" ", join(separator, strings.Split(fields, separator)...), era))
	case f.british && year == "":
		return join(" ", weekday, day, month, era)
	case f.british:
		return join(", ", weekday, join(" ", day, month, year, era))
	case day == "":
		return join(" ", month, year, era, weekday)
	}
	return join(", ", weekday, "%M %d", join(" ", year, era))
}

func (f *dateFormat) timePattern() string {
	if f.hour != "" && !f.twelveHours() && (f.padsHour || f.usualCycle == "h12") {
		f.hour = "2-digit"
	}
	if f.minute != "" && f.hour+f.second != "" {
		f.minute, f.second = "2-digit", shown(f.second, "2-digit")
	} else {
		f.minute, f.second = shown(f.minute, "numeric"), shown(f.second, "numeric")
	}

	pattern := join(":", shown(f.hour, "%h"), shown(f.minute, "%m"), shown(f.second, "%s"))
	if f.fractionDigits > 0 {
		symbols, _ := symbolsFor(f.options.locale)
		pattern = join(symbols.point, pattern, "%S")
	}
	if f.hour != "" && f.twelveHours() {
		pattern += narrowSpace + "%a"
	}
	return join(" ", pattern, shown(f.zone, "%z"))
}
