package main

import (
	"maps"
	"path"
	"regexp"
	"strings"
)

var localeSections = []struct {
	name string
	read func(s *source, locale string) table
}{
	{"dates", readDates},
	{"calendars", readCalendars},
	{"zones", readZones},
	{"numbers", readNumbers},
	{"currencies", readCurrencies},
	{"units", readUnits},
	{"phrases", readPhrases},
	{"names", readNames},
}

// simpleUnits are those that ECMA-402 sanctions.
const simpleUnits = "acre|bit|byte|celsius|centimeter|day|degree|fahrenheit|fluid-ounce|foot|gallon|gigabit|gigabyte|gram|" +
	"hectare|hour|inch|kilobit|kilobyte|kilogram|kilometer|liter|megabit|megabyte|meter|microsecond|mile|mile-scandinavian|" +
	"milliliter|millimeter|millisecond|minute|month|nanosecond|ounce|percent|petabyte|pound|second|stone|terabit|terabyte|" +
	"week|yard|year"

var (
	unusedInCalendars = regexp.MustCompile(`-alt-|-count-|^quarters|Skeletons|-relative|_numbers|Formats/\w*Q|^dayPeriods/stand-alone`)
	datePatterns      = regexp.MustCompile(`^date(Time)?Formats/`)
	datesWithEras     = regexp.MustCompile(`Formats/Gy`)
	calendarNames     = map[string]*regexp.Regexp{
		"buddhist": regexp.MustCompile(`^eras`),
		"persian":  regexp.MustCompile(`^(eras|months)`),
	}
	unusedInZones   = regexp.MustCompile(`_type$|-alt-|^regionFormat-`)
	unusedInNumbers = regexp.MustCompile(`^(minimalPairs|rational|scientific|other)|-alt-|alphaNext|noCurrency|currencySpacing|/at(Least|Most)`)
	unusedInMoney   = regexp.MustCompile(`-alt-(variant|formal)`)
	unitKey         = regexp.MustCompile(`^(\w+)/[a-z]+-((?:` + simpleUnits + `)(?:-per-(?:` + simpleUnits + `))?)/(?:unitPattern-count-(\w+)|(per)UnitPattern)$`)
	usedFields      = regexp.MustCompile(`^(era|year|quarter|month|week|weekday|day|dayperiod|hour|minute|second|zone)(-short|-narrow)?/`)
	usedNames       = regexp.MustCompile(`^(localeDisplayPattern|types/calendar|languages|scripts|territories|variants)/[^/]+$`)
	unusedNames     = regexp.MustCompile(`-alt-([^s]|s[^h])|-menu-|/core$`)
)

func readDates(s *source, locale string) table {
	dates := s.main("dates", locale, "ca-gregorian").under("dates/calendars/gregorian").without(unusedInCalendars)
	return dates.add("dayPeriodRules/", s.supplemental("dayPeriods").forLanguage("dayPeriodRuleSet", locale))
}

// readCalendars keeps a calendar's own patterns only where it is the default. Elsewhere
// they are those of the generic calendar.
func readCalendars(s *source, locale string) table {
	generic := s.main("dates", locale, "ca-generic").under("dates/calendars/generic")
	calendars := table{}.add("generic/", generic.only(datePatterns).without(unusedInCalendars))
	preferred := s.supplemental("calendarPreferenceData")["calendarPreferenceData/"+s.region(locale)+"/000"]

	for name, names := range calendarNames {
		own := s.main("cal-"+name, locale, "ca-"+name).under("dates/calendars/" + name).without(unusedInCalendars)
		if name == preferred {
			calendars.add(name+"/", maps.Clone(generic).only(datesWithEras)) // For the skeletons that are newer than the calendar's package.
			calendars.add(name+"/", maps.Clone(own).only(datePatterns))
		}
		calendars.add(name+"/", own.only(names))
	}
	return calendars
}

func readZones(s *source, locale string) table {
	zones := s.main("dates", locale, "timeZoneNames").under("dates/timeZoneNames").without(unusedInZones)
	maps.DeleteFunc(zones, func(key, value string) bool {
		zone, isCity := strings.CutSuffix(key, "/exemplarCity")
		return isCity && value == strings.ReplaceAll(path.Base(zone), "_", " ")
	})
	return zones
}

func readNumbers(s *source, locale string) table {
	numbers := s.main("numbers", locale, "numbers").under("numbers").without(unusedInNumbers)
	for file, kind := range map[string]string{"plurals": "cardinal", "ordinals": "ordinal"} {
		for key, rule := range s.supplemental(file).forLanguage("plurals-type-"+kind, locale) {
			condition, _, _ := strings.Cut(rule, "@")
			numbers[kind+"/"+strings.TrimPrefix(key, "pluralRule-count-")] = strings.TrimSpace(condition)
		}
	}
	return numbers.add("", s.supplemental("pluralRanges").forLanguage("plurals", locale))
}

func readCurrencies(s *source, locale string) table {
	currencies := s.main("numbers", locale, "currencies").under("numbers/currencies").without(unusedInMoney)

	// Leave out what a reader's fall-back gives anyway.
	kept := table{}
	for key, value := range currencies {
		code, field, _ := strings.Cut(key, "/")
		fallback := code
		switch {
		case field == "displayName-count-other":
			fallback = currencies[code+"/displayName"]
		case strings.HasPrefix(field, "displayName-count-"):
			fallback = currencies[code+"/displayName-count-other"]
		case field == "symbol-alt-narrow":
			fallback = currencies[code+"/symbol"]
		}
		if value != fallback {
			kept[key] = value
		}
	}
	return kept
}

func readUnits(s *source, locale string) table {
	units := table{}
	for key, value := range s.main("units", locale, "units").under("units") {
		if match := unitKey.FindStringSubmatch(key); match != nil {
			units[match[2]+"/"+match[1]+"/"+match[3]+match[4]] = value
		} else if width, ok := strings.CutSuffix(key, "/per/compoundUnitPattern"); ok {
			units["per/"+width] = value
		}
	}
	return units
}

func readPhrases(s *source, locale string) table {
	phrases := s.main("dates", locale, "dateFields").under("dates/fields").only(usedFields)
	return phrases.add("", s.main("misc", locale, "listPatterns").under("listPatterns"))
}

func readNames(s *source, locale string) table {
	names := table{}
	for _, file := range []string{"localeDisplayNames", "languages", "scripts", "territories", "variants"} {
		names.add("", s.main("localenames", locale, file).under("localeDisplayNames"))
	}
	maps.DeleteFunc(names, func(key, value string) bool { return value == path.Base(key) })
	return names.only(usedNames).without(unusedNames)
}
