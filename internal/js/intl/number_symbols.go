package intl

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

const (
	noBreakSpace = "\u00A0"
	narrowSpace  = "\u202F"
)

// numberSymbols is how a locale writes numbers.
type numberSymbols struct {
	group, point, minus string

	// secondGroup is the size of the groups before the last three digits, and
	// minGrouping how many digits must come before the first separator.
	secondGroup, minGrouping int

	// percent is the text on each side of a percentage.
	percent [2]string
}

// symbolsFor reads a locale's symbols from samples that x/text has formatted. It
// reports false for a locale with other digits.
func symbolsFor(tag language.Tag) (numberSymbols, bool) {
	printer := message.NewPrinter(tag)
	sample := printer.Sprint(number.Decimal(-1234567.5))
	marks := strings.FieldsFunc(sample, unicode.IsDigit)
	groups := strings.FieldsFunc(sample, func(char rune) bool { return char < '0' || char > '9' })
	if len(marks) != 4 || len(groups) != 4 {
		return numberSymbols{}, false
	}

	s := numberSymbols{minus: marks[0], group: marks[1], point: marks[3], secondGroup: len(groups[1]), minGrouping: 1}
	s.percent[0], s.percent[1], _ = strings.Cut(printer.Sprint(number.Percent(0.5)), "50")

	// x/text lacks the minimum grouping, and predates a few changes.
	name := baseName(tag)
	if slices.Contains(strings.Fields("es-ES pt-PT pl-PL it-IT bg-BG et-EE hu-HU lv-LV sl-SI"), name) {
		s.minGrouping = 2
	}
	switch {
	case languageOf(tag) == "fr" && name != "fr-CA":
		s.group = narrowSpace
	case strings.HasSuffix(name, "-CH"):
		s.group = "'"
	case name == "es-MX":
		s.percent[1] = "%"
	}
	return s, true
}

func supportsNumbers(tag language.Tag) bool {
	_, ok := symbolsFor(tag)
	return ok && tag.TypeForKey("nu") == ""
}

// currencyLayout says where a locale puts the symbol: "¤#", "¤ #" or "# ¤". It
// returns "" for a locale that is not known.
func currencyLayout(tag language.Tag) string {
	for layout, locales := range map[string]string{
		"¤#":  "en-US en-GB en-CA en-AU en-NZ en-IE en-IN en-SG hi-IN ja-JP ko-KR zh-CN zh-TW es-MX es-US tr-TR th-TH",
		"¤ #": "pt-BR",
		"# ¤": "de-DE fr-FR fr-CA es-ES it-IT pt-PT ru-RU uk-UA pl-PL cs-CZ sv-SE da-DK fi-FI",
	} {
		if strings.Contains(locales, baseName(tag)) {
			return layout
		}
	}
	return ""
}

// currencySymbol returns the symbol of a currency, and its usual decimal places.
func currencySymbol(tag language.Tag, code, display string) (symbol string, places int) {
	unit, err := currency.ParseISO(code)
	if err != nil {
		return code, 2
	}
	places, _ = currency.Standard.Rounding(unit)

	switch printer := message.NewPrinter(tag); display {
	case "symbol":
		newer := map[string]string{"en-IN USD": "$", "da-DK USD": "US$", "zh-CN CNY": "¥", "it-IT INR": "INR", "es-ES CAD": "CAD"}
		if symbol, changed := newer[baseName(tag)+" "+code]; changed {
			return symbol, places
		}
		return printer.Sprint(currency.Symbol(unit)), places
	case "narrowSymbol":
		return printer.Sprint(currency.NarrowSymbol(unit)), places
	}
	return code, places
}

// unitNames gives the American English forms of a unit: short, narrow, and short
// plural. A leading space stands between the number and the unit.
func unitNames(unit string) (forms []string, known bool) {
	text, known := map[string]string{
		"bit": " bit|bit", "kilobit": " kb|kb", "megabit": " Mb|Mb", "gigabit": " Gb|Gb", "terabit": " Tb|Tb",
		"byte": " byte|B", "kilobyte": " kB|kB", "megabyte": " MB|MB", "gigabyte": " GB|GB", "terabyte": " TB|TB", "petabyte": " PB|PB",
		"nanosecond": " ns|ns", "microsecond": " μs|μs", "millisecond": " ms|ms", "second": " sec|s", "minute": " min|m",
		"hour": " hr|h", "day": " day|d| days", "week": " wk|w| wks", "month": " mth|m| mths", "year": " yr|y| yrs",
		"millimeter": " mm|mm", "centimeter": " cm|cm", "meter": " m|m", "kilometer": " km|km", "mile": " mi|mi", "yard": " yd|yd",
		"gram": " g|g", "kilogram": " kg|kg", "ounce": " oz|oz", "pound": " lb|#",
		"milliliter": " mL|mL", "liter": " L|L", "gallon": " gal|gal",
		"kilometer-per-hour": " km/h|km/h", "mile-per-hour": " mph|mph", "meter-per-second": " m/s|m/s",
		"percent": "%|%", "celsius": "°C|°C", "fahrenheit": "°F|°",
	}[unit]
	return strings.Split(text, "|"), known
}

// unitSuffix returns what follows a number of a known unit.
func unitSuffix(unit, display string, singular bool) string {
	forms, _ := unitNames(unit)
	switch {
	case display == "narrow":
		return forms[1]
	case display == "short" && (singular || len(forms) < 3):
		return forms[0]
	case display == "short":
		return forms[2]
	case unit == "percent":
		return " percent"
	}

	noun, rest, _ := strings.Cut(unit, "-")
	if unit == "celsius" || unit == "fahrenheit" {
		noun, rest = "degree", strings.ToUpper(unit[:1])+unit[1:]
	}
	if !singular {
		noun += "s"
	}
	return strings.TrimRight(" "+noun+" "+strings.ReplaceAll(rest, "-", " "), " ")
}
