package dates

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// A rangePlan writes the start of a range with one pattern, and then its end with another.
type rangePlan struct {
	start, end *writer
}

// FormatRange writes the time from start to end, without repeating what they share. If the
// format cannot tell them apart it writes only one, and returns false.
func (f *Format) FormatRange(start, end time.Time, z Zone) (list parts.List, isRange bool) {
	from, to := f.calendar.read(start.In(z.Location)), f.calendar.read(end.In(z.Location))
	plan := f.planFor(largestDifference(&from, &to))
	if plan == nil {
		return f.Format(start, z).From(parts.Shared), false
	}
	return labelEnds(plan.end.write(plan.start.write(nil, &from, z), &to, z)), true
}

func largestDifference(from, to *reading) field {
	for f := range zone {
		if f != weekday && from.values[f] != to.values[f] {
			return f
		}
	}
	return noField
}

func (f *Format) planFor(differing field) *rangePlan {
	plan, known := f.ranges[differing]
	if known || differing == noField {
		return plan
	}
	if p := f.rangePattern(differing); p != nil {
		if f.hourLetter == 'K' || f.hourLetter == 'k' {
			p = p.withHourLetter(f.hourLetter)
		}
		middle := firstRepeat(p)
		plan = &rangePlan{f.newWriter(p[:middle]), f.newWriter(p[middle:])}
	}
	if f.ranges == nil {
		f.ranges = map[field]*rangePlan{}
	}
	f.ranges[differing] = plan
	return plan
}

// firstRepeat finds where the end of a range starts in its pattern.
func firstRepeat(p pattern) int {
	var seen [fieldCount]bool
	for i, t := range p {
		if f := t.field(); f != noField {
			if seen[f] {
				return i
			}
			seen[f] = true
		}
	}
	return len(p)
}

// rangePattern returns nil if the format shows nothing as small as the differing field.
func (f *Format) rangePattern(differing field) pattern {
	wanted := f.main.skeleton
	if wanted[zone].letter == 'O' {
		wanted[zone] = token{} // Node leaves offsets out of ranges.
	}
	if wanted[dayPeriod].width == 4 {
		wanted[dayPeriod].width = 1
	}
	date, clock := wanted.split()
	smallest := fraction
	for smallest > era && !wanted.has(smallest) {
		smallest--
	}
	if smallest == weekday {
		smallest = day
	}

	switch {
	case differing > smallest:
		return nil
	case clock.isEmpty():
		return f.dateRangePattern(date, differing)
	case differing <= day:
		return f.twice(withDates(wanted, differing))
	}

	times := f.timeRangePattern(clock, differing)
	if date.isEmpty() {
		return times
	}
	return combine(f.calendar.patternText("dateTimeFormats/medium"), times, f.bestPattern(date))
}

// withDates adds what it takes to tell times on different days apart.
func withDates(s skeleton, differing field) skeleton {
	date, _ := s.split()
	switch {
	case date.isEmpty():
		differing = year
	case date.has(differing) || s.has(second):
		return s
	}
	for _, added := range []field{year, month, day} {
		if added >= differing && !s.has(added) {
			s[added] = numeric(added)
		}
	}
	return s
}

func numeric(f field) token { return token{letter: fields[f].letters[0], width: 1} }

// twice is the last resort: both ends in full.
func (f *Format) twice(s skeleton) pattern {
	if s.has(hour) {
		s[hour].width = anyWidth
	}
	p := f.bestPattern(s).withHourLetter(f.hourLetter)
	glue := f.calendar.patternText("dateTimeFormats/intervalFormats/intervalFormatFallback")

	// This pattern is plain text, with no quotes around its letters.
	before, rest, _ := strings.Cut(strings.Replace(glue, "{1}", "{0}", 1), "{0}")
	between, after, _ := strings.Cut(rest, "{0}")
	return slices.Concat(pattern{{text: before}}, p, pattern{{text: between}}, p, pattern{{text: after}})
}

func (f *Format) dateRangePattern(date skeleton, differing field) pattern {
	if p := f.calendar.intervalPattern(date, differing); p != nil {
		return p
	}

	// "Jan 5" has no pattern for a change of year, but "Jan 5, 2024" does.
	if f.calendar.intervalPattern(date, day) != nil || f.calendar.intervalPattern(date, month) != nil {
		extended := date
		for added := month; added >= differing; added-- {
			if !extended.has(added) {
				extended[added] = numeric(added)
			}
		}
		if p := f.calendar.intervalPattern(extended, differing); p != nil {
			return p
		}
	}
	return f.twice(date)
}

func (f *Format) timeRangePattern(clock skeleton, differing field) pattern {
	wanted := clock
	if wanted[dayPeriod].letter == 'a' {
		wanted[dayPeriod] = token{}
	}

	p := f.calendar.intervalPattern(wanted, differing)
	if p == nil && differing == dayPeriod {
		p = f.calendar.intervalPattern(wanted, hour)
	}
	if p == nil {
		return f.twice(clock)
	}
	return p
}

// intervalPattern finds the locale's own pattern for exactly the wanted fields, or nil.
func (c *calendar) intervalPattern(wanted skeleton, differing field) pattern {
	const path = "dateTimeFormats/intervalFormats/"
	wanted = wanted.unpadded()
	best, bestName, least := skeleton{}, "", math.MaxInt
	for key := range c.patterns.Under(c.prefix + path) {
		name, _, isPattern := strings.Cut(key, "/")
		if !isPattern || name == bestName {
			continue
		}
		offered := parsePattern(name).skeleton()
		if d := intervalDistance(wanted, offered); d < least {
			best, bestName, least = offered, name, d
		}
	}

	var p pattern
	for _, letter := range fields[differing].letters {
		if p == nil {
			p = parsePattern(c.patterns.Get(c.prefix+path+bestName, string(letter)))
		}
	}
	for i, t := range p {
		f := t.field()
		if f == noField {
			continue
		}
		if f == zone {
			p[i].letter = wanted[zone].letter
		}
		if t.width == best[f].width && t.letter != 'c' {
			p[i].width = max(t.width, wanted[f].width)
		}
	}
	return p
}

// unpadded keeps only the widths that an interval pattern honours: those of years and names.
func (s skeleton) unpadded() skeleton {
	for f, t := range s {
		if t.isNumeric() && field(f) != year || field(f) == zone || t.letter == 'E' && t.width <= 3 {
			s[f].width = min(t.width, 1)
		}
	}
	return s
}

func intervalDistance(wanted, offered skeleton) (total int) {
	for f := range fieldCount {
		a, b := wanted[f], offered[f]
		switch {
		case wanted.has(f) != offered.has(f), a.is12Hour() != b.is12Hour(), a.letter == 'L', a.letter == 'c':
			return math.MaxInt
		case a.isNumeric() != b.isNumeric():
			total += textOrNumberCost
		default:
			total += max(a.width-b.width, b.width-a.width)
		}
	}
	return total
}

// labelEnds gives each part its source. An end reaches from the first to the last of the
// fields that appear twice.
func labelEnds(list parts.List) parts.List {
	list = list.From(parts.Shared)
	var starts, ends []int
	for i, part := range list {
		again := slices.IndexFunc(list[i+1:], func(other parts.Part) bool { return other.Type == part.Type })
		if part.Type != parts.Literal && again >= 0 {
			starts, ends = append(starts, i), append(ends, i+1+again)
		}
	}
	if starts == nil {
		return list
	}
	for i := slices.Min(starts); i <= slices.Max(starts); i++ {
		list[i].Source = parts.StartRange
	}
	for i := slices.Min(ends); i <= slices.Max(ends); i++ {
		list[i].Source = parts.EndRange
	}
	return list
}
