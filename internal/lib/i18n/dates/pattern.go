// Package dates writes dates, times, their ranges and the names of time zones, as a locale does.
// Patterns and skeletons are those of UTS #35.
package dates

import (
	"slices"
	"strings"
)

// A field is a part of a date, from the largest to the smallest.
type field int

const (
	era field = iota
	year
	month
	weekday
	day
	dayPeriod
	hour
	minute
	second
	fraction
	zone
	fieldCount

	noField field = -1
)

// fields has each field's pattern letters, and its names in ECMA-402 and in CLDR.
var fields = [fieldCount]struct{ letters, partType, appendItem, nameKey string }{
	era:       {"G", "era", "Era", "era"},
	year:      {"yYu", "year", "Year", "year"},
	month:     {"ML", "month", "Month", "month"},
	weekday:   {"Ece", "weekday", "Day-Of-Week", "weekday"},
	day:       {"d", "day", "Day", "day"},
	dayPeriod: {"abB", "dayPeriod", "", "dayperiod"},
	hour:      {"hKHk", "hour", "Hour", "hour"},
	minute:    {"m", "minute", "Minute", "minute"},
	second:    {"s", "second", "Second", "second"},
	fraction:  {"S", "fractionalSecond", "", ""},
	zone:      {"zZOv", "timeZoneName", "Timezone", "zone"},
}

// A token is a run of one pattern letter or, if letter is 0, literal text.
type token struct {
	letter byte
	width  int
	text   string
}

func (t token) field() field {
	for f := range fieldCount {
		if strings.IndexByte(fields[f].letters, t.letter) >= 0 {
			return f
		}
	}
	return noField
}

func (t token) isNumeric() bool {
	switch t.field() {
	case era, weekday, dayPeriod, zone:
		return false
	case month:
		return t.width < 3
	}
	return true
}

func (t token) is12Hour() bool { return t.letter == 'h' || t.letter == 'K' }

type pattern []token

func parsePattern(text string) (p pattern) {
	quoted := false
	for text != "" {
		char, size := text[0], 1
		switch {
		case strings.HasPrefix(text, "''"):
			p, size = p.appendText("'"), 2
		case char == '\'':
			quoted = !quoted
		case !quoted && 'a' <= char|0x20 && char|0x20 <= 'z':
			size = len(text) - len(strings.TrimLeft(text, text[:1]))
			p = append(p, token{letter: char, width: size})
		default:
			p = p.appendText(text[:1])
		}
		text = text[size:]
	}
	return p
}

func (p pattern) appendText(text string) pattern {
	if last := len(p) - 1; last >= 0 && p[last].letter == 0 {
		p[last].text += text
		return p
	}
	return append(p, token{text: text})
}

// combine puts patterns in place of {0}, {1} and so on in another.
func combine(glue string, args ...pattern) (p pattern) {
	for {
		before, after, found := strings.Cut(glue, "{")
		p = append(p, parsePattern(before)...)
		if !found {
			return p
		}
		p = append(p, args[after[0]-'0']...)
		glue = after[2:]
	}
}

// withHourLetter returns a copy that counts hours in another way.
func (p pattern) withHourLetter(letter byte) pattern {
	p = slices.Clone(p)
	for i := range p {
		if p[i].field() == hour {
			p[i].letter = letter
		}
	}
	return p
}

// A skeleton says which fields to show and how, but not in what order. An absent field has no width.
type skeleton [fieldCount]token

func (p pattern) skeleton() (s skeleton) {
	for _, t := range p {
		if f := t.field(); f != noField {
			s[f] = t
		}
	}
	return s
}

func (s skeleton) has(f field) bool { return s[f].width > 0 }

func (s skeleton) isEmpty() bool { return s == skeleton{} }

// split parts the date's fields from the time's.
func (s skeleton) split() (date, clock skeleton) {
	copy(date[:dayPeriod], s[:])
	copy(clock[dayPeriod:], s[dayPeriod:])
	return date, clock
}

// completed adds the fields that others imply, and drops a day period beside a 24-hour clock.
func (s skeleton) completed() skeleton {
	switch {
	case s[hour].is12Hour() && !s.has(dayPeriod):
		s[dayPeriod] = token{letter: 'a', width: 1}
	case s.has(hour) && !s[hour].is12Hour():
		s[dayPeriod] = token{}
	}
	if s.has(minute) && s.has(fraction) && !s.has(second) {
		s[second] = token{letter: 's', width: 1}
	}
	return s
}
