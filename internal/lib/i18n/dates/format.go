package dates

import (
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// Options choose a pattern: by styles if either is given, and otherwise by the skeleton.
type Options struct {
	Calendar, System, HourCycle string
	DateStyle, TimeStyle        string
	// Skeleton lists fields, such as "yMMMdHm". Its hours follow HourCycle, whatever their letter.
	Skeleton string
}

// A Format writes dates in one way. Only one goroutine may use it at a time.
type Format struct {
	calendar   *calendar
	system     numbers.System
	hourLetter byte
	main       *writer
	ranges     map[field]*rangePlan // By the largest field that differs.
}

// NewFormat prepares a format.
func NewFormat(locale cldr.Locale, o Options) *Format {
	f := &Format{calendar: calendarFor(locale, o.Calendar), system: numbers.NewSystem(locale, o.System), hourLetter: hourLetter(o.HourCycle)}
	var p pattern
	if o.DateStyle == "" && o.TimeStyle == "" {
		p = f.bestPattern(parsePattern(o.Skeleton).withHourLetter(f.hourLetter).skeleton())
	} else {
		p = f.stylePattern(o.DateStyle, o.TimeStyle)
	}
	f.main = f.newWriter(p.withHourLetter(f.hourLetter))
	return f
}

func (f *Format) bestPattern(s skeleton) pattern {
	return f.calendar.bestPattern(s, f.system.Symbol("decimal"))
}

func (f *Format) stylePattern(dateStyle, timeStyle string) pattern {
	date := parsePattern(f.calendar.patternText("dateFormats/" + dateStyle))
	if timeStyle == "" {
		return date
	}
	p := parsePattern(f.calendar.patternText("timeFormats/" + timeStyle))
	if dateStyle != "" {
		p = combine(f.calendar.atTime(dateStyle), p, date)
	}

	s := p.skeleton()
	if s[hour].letter == f.hourLetter {
		return p
	}
	s[hour].letter, s[dayPeriod] = f.hourLetter, token{}
	return f.bestPattern(s)
}

// Shows returns the letters with which the format shows a field, such as "MMM" for "month", or "".
// Fields are named by the type of their parts.
func (f *Format) Shows(partType string) string {
	for _, s := range f.main.steps {
		if s.field != noField && fields[s.field].partType == partType {
			return strings.Repeat(string(s.letter), s.width)
		}
	}
	return ""
}

// Format writes a moment as it is in a zone.
func (f *Format) Format(t time.Time, z Zone) parts.List {
	r := f.calendar.read(t.In(z.Location))
	return f.main.write(make(parts.List, 0, len(f.main.steps)), &r, z)
}

// A writer is a pattern whose words have been looked up.
type writer struct {
	*Format
	skeleton skeleton
	steps    []step
}

type step struct {
	token
	field field
	words []string
}

func (f *Format) newWriter(p pattern) *writer {
	w := &writer{Format: f, skeleton: p.skeleton()}
	for _, t := range p {
		w.steps = append(w.steps, step{t, t.field(), f.calendar.words(t)})
	}
	return w
}

func (w *writer) write(list parts.List, r *reading, z Zone) parts.List {
	for i := range w.steps {
		s := &w.steps[i]
		switch s.field {
		case noField:
			list = list.Add(parts.Literal, s.text)
		case zone:
			list = list.Add(fields[zone].partType, zoneNames{w.calendar.locale, w.system, z}.name(s.token, r.time))
		default:
			list = list.Add(fields[s.field].partType, w.fieldText(s, r))
		}
	}
	return list
}

func (w *writer) fieldText(s *step, r *reading) string {
	value, width := r.values[s.field], s.width
	switch s.letter {
	case 'b', 'B':
		onTheHour := (r.values[minute] == 0 || !w.skeleton.has(minute)) && (r.values[second] == 0 || !w.skeleton.has(second))
		if period := w.calendar.flexiblePeriod(s.token, r.values[hour], onTheHour); period != "" {
			return period
		}
	case 'M', 'L':
		if s.words != nil {
			value--
		}
	case 'y', 'Y':
		if width == 2 {
			value %= 100
		}
	case 'h':
		value = (value+11)%12 + 1
	case 'K':
		value %= 12
	case 'k':
		value = (value+23)%24 + 1
	case 'S':
		return w.system.Transliterate(pad(value, 3)[:width])
	}
	if s.words != nil {
		return s.words[value]
	}
	return w.system.Transliterate(pad(value, width))
}

func pad(value, width int) string {
	if value < 0 {
		return "-" + pad(-value, width)
	}
	digits := strconv.Itoa(value)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}
