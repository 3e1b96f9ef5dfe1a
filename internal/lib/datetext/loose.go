package datetext

import (
	"slices"
	"time"
)

// namedZones has the hours by which each is behind UTC.
var namedZones = [...]struct {
	name  string
	hours int
}{
	{"Z", 0}, {"UT", 0}, {"UTC", 0}, {"GMT", 0},
	{"EDT", 4}, {"EST", 5}, {"CDT", 5}, {"CST", 6}, {"MDT", 6}, {"MST", 7}, {"PDT", 7}, {"PST", 8},
}

// loosely reads the rest of the text. Unknown words may come only before the first
// number, and most punctuation is ignored.
func (r *reading) loosely() bool {
	started := len(r.date) > 0
	for r.next.kind != end {
		ok := true
		switch t := r.take(); {
		case t.kind == number:
			started = true
			ok = r.looseNumber(t.value)
		case t.kind == word:
			ok = r.looseWord(t, started)
		case t.sign() != 0 && (r.inUTC() || len(r.clock) > 0):
			ok = r.looseOffset(t.sign())
		case t.sign() != 0 || t.text == ")":
			ok = !started
		}
		if !ok {
			return false
		}
	}
	return true
}

func (r *reading) inUTC() bool { return r.zoneHours == 0 && r.zoneMinutes == 0 }

// continuesClock reports whether n can be the next part of a time that has been begun.
func (r *reading) continuesClock(n int) bool {
	return (len(r.clock) == 1 || len(r.clock) == 2) && n < 60 || len(r.clock) == 3 && n < 1000
}

// endClock adds the last parts of the time.
func (r *reading) endClock(parts ...int) {
	r.clock = slices.Concat(r.clock, parts, []int{0, 0})[:4]
}

func (r *reading) looseNumber(n int) bool {
	switch {
	case r.accept(":"):
		r.clock = append(r.clock, n)
		if r.accept(":") {
			r.clock = append(r.clock, 0)
			return len(r.clock) == 2
		}
		r.accept(".")
		return len(r.clock) <= 4

	case r.accept(".") && r.continuesClock(n):
		if r.next.kind != number {
			return false
		}
		r.endClock(n, r.take().milliseconds())
		return true

	case r.zoneHours != none && r.zoneMinutes == none && n < 60:
		r.zoneMinutes = n
		return true

	case r.continuesClock(n):
		r.endClock(n)
		return r.next.kind == end || r.next.kind == space || r.next.is("Z") || r.next.sign() != 0
	}

	r.date = append(r.date, n)
	r.accept("-")
	return len(r.date) <= 3
}

func (r *reading) looseWord(t token, started bool) bool {
	if len(r.clock) > 0 && (t.is("AM") || t.is("PM")) {
		r.meridiem = 0
		if t.is("PM") {
			r.meridiem = 12
		}
		return true
	}

	beginning := token{text: t.text[:min(len(t.text), 3)]}
	for month := time.January; month <= time.December; month++ {
		if beginning.is(month.String()[:3]) {
			r.month = int(month)
			r.accept("-")
			return true
		}
	}

	for _, zone := range namedZones {
		if started && t.is(zone.name) {
			r.zoneSign, r.zoneHours, r.zoneMinutes = -1, zone.hours, 0
			return true
		}
	}
	return !started && r.next.kind != number
}

// looseOffset takes what follows the sign in "GMT-8", "+0530" or "+05:30".
func (r *reading) looseOffset(sign int) bool {
	var digits token
	if r.next.kind == number {
		digits = r.take()
	}

	r.zoneSign = sign
	switch n := digits.value; {
	case r.next.is(":"):
		r.zoneHours, r.zoneMinutes = n, none
	case digits.hasDigits(1) || digits.hasDigits(2):
		r.zoneHours, r.zoneMinutes = n, 0
	case digits.hasDigits(3) || digits.hasDigits(4):
		r.zoneHours, r.zoneMinutes = n/100, n%100
	default:
		return false
	}
	return true
}
