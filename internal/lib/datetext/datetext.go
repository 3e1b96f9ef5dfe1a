// Package datetext reads the texts that Date.parse accepts in Node.
//
// ECMAScript defines only a form of ISO 8601. Programs also rely on what V8 makes of other
// text, such as "March 4, 2021 5:06 PM EST", and on what it refuses. A text is read as ISO
// for as long as it fits, and loosely from there on.
package datetext

import "time"

const none = -1

// A reading collects the parts of a date.
type reading struct {
	scanner

	date  []int // Up to three numbers, whose roles are decided last.
	month int   // From a name, or 0.
	iso   bool

	clock    []int // Hours, minutes, seconds and milliseconds.
	meridiem int   // 0 for AM, 12 for PM, or none.

	zoneSign               int // 0 if there is no zone.
	zoneHours, zoneMinutes int // Each may be none.
}

// Parse returns milliseconds since 1970. If local is set the text names no zone, and the
// result is its wall-clock time as if in UTC. The result may be out of a Date's range.
func Parse(text string) (milliseconds float64, local, ok bool) {
	r := reading{scanner: scanner{rest: text}, meridiem: none, zoneHours: none, zoneMinutes: none}
	numbers := make([]int, 8)
	r.date, r.clock = numbers[:0:4], numbers[4:4]
	r.take()
	if !r.read() {
		return 0, false, false
	}

	day, dayOK := r.day()
	clock, clockOK := r.timeOfDay()
	offset := (int64(max(r.zoneHours, 0))*60 + int64(max(r.zoneMinutes, 0))) * 60
	milliseconds = float64(day.Unix()-int64(r.zoneSign)*offset)*1000 + float64(clock.Milliseconds())
	return milliseconds, r.zoneSign == 0, dayOK && clockOK && offset < 1<<31
}

func (r *reading) read() bool {
	if r.isoDate() {
		if r.accept("T") {
			r.iso = true
			return r.isoTime() && r.isoZone() && r.next.kind == end
		}
		if r.next.kind == end {
			r.iso, r.zoneSign = true, 1
			return true
		}
	}
	return r.loosely()
}

func isDay(n int) bool { return 1 <= n && n <= 31 }

func (r *reading) day() (time.Time, bool) {
	numbers := [3]int{1, 1, 1}
	copy(numbers[:], r.date)

	var year, month, day int
	switch yearFirst := r.iso || !isDay(numbers[0]); {
	case r.month != 0 && yearFirst:
		year, month, day = numbers[0], r.month, numbers[1]
	case r.month != 0:
		year, month, day = numbers[1], r.month, numbers[0]
	case yearFirst:
		year, month, day = numbers[0], numbers[1], numbers[2]
	default:
		year, month, day = numbers[2], numbers[0], numbers[1]
	}

	switch {
	case r.iso || year < 0 || year > 99:
	case year < 50:
		year += 2000
	default:
		year += 1900
	}
	valid := len(r.date) > 0 && 1 <= month && month <= 12 && isDay(day)
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC), valid
}

func (r *reading) timeOfDay() (time.Duration, bool) {
	var parts [4]int
	copy(parts[:], r.clock)
	if r.meridiem != none {
		if parts[0] > 12 {
			return 0, false
		}
		parts[0] = parts[0]%12 + r.meridiem
	}

	valid := parts[0] < 24 && parts[1] < 60 && parts[2] < 60 && parts[3] < 1000 || parts == [4]int{24}
	return time.Duration(((parts[0]*60+parts[1])*60+parts[2])*1000+parts[3]) * time.Millisecond, valid
}
