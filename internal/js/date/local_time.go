package date

import (
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// goja knows only the zone of the whole process, and leaves to time.Date a local time that is
// skipped or happens twice, which ECMAScript reads with the offset from before the change. So
// local times are computed as if in UTC, and converted here.

const dayMillis = 24 * 60 * 60 * 1000

func (d *dates) localTime(instant float64) time.Time {
	return time.UnixMilli(int64(instant)).In(d.zone.Get())
}

func (d *dates) offsetAt(instant float64) float64 {
	_, seconds := d.localTime(instant).Zone()
	return float64(seconds) * 1000
}

// instantOf converts a local time, written as if it were UTC.
func (d *dates) instantOf(wall float64) goja.Value {
	if math.IsNaN(wall) || math.Abs(wall) > maxTime+dayMillis {
		return goja.NaN()
	}
	before, after := d.offsetAt(wall-dayMillis), d.offsetAt(wall+dayMillis)
	if before != after && d.offsetAt(wall-before) != before && d.offsetAt(wall-after) == after {
		return clip(wall - after)
	}
	return clip(wall - before)
}

var getters = [...]struct {
	name string
	part func(time.Time) int
}{
	{"getFullYear", time.Time.Year},
	{"getYear", func(t time.Time) int { return t.Year() - 1900 }},
	{"getMonth", func(t time.Time) int { return int(t.Month()) - 1 }},
	{"getDate", time.Time.Day},
	{"getDay", func(t time.Time) int { return int(t.Weekday()) }},
	{"getHours", time.Time.Hour},
	{"getMinutes", time.Time.Minute},
	{"getSeconds", time.Time.Second},
	{"getTimezoneOffset", func(t time.Time) int {
		_, seconds := t.Zone()
		return -seconds / 60
	}},
}

// replaceReader makes a method work on a valid date's local time.
func (d *dates) replaceReader(method string, read func(time.Time) goja.Value) {
	objects.Wrap(objects.Member(d.prototype, method), func(call goja.FunctionCall, original gojaabi.Native) goja.Value {
		instant := d.getTime(call.This).ToFloat()
		if math.IsNaN(instant) {
			return original(call)
		}
		return read(d.localTime(instant))
	})
}

func (d *dates) repairGetters() {
	for _, getter := range getters {
		d.replaceReader(getter.name, func(t time.Time) goja.Value { return gojaabi.Integer(int64(getter.part(t))) })
	}
}

// A local setter is the UTC one, applied to a date that holds the wall-clock time.
func (d *dates) repairSetters() {
	construct, setTime := objects.ConstructorOf(d.class), builtin(d.prototype, "setTime")
	wallClock := func(instant float64) *goja.Object {
		if !math.IsNaN(instant) {
			instant += d.offsetAt(instant)
		}
		return construct([]goja.Value{gojaabi.Number(instant)}, d.class)
	}
	for _, unit := range [...]string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		setUTC := builtin(d.prototype, "setUTC"+unit)
		objects.Wrap(objects.Member(d.prototype, "set"+unit), func(call goja.FunctionCall, original gojaabi.Native) goja.Value {
			instant := d.getTime(call.This).ToFloat()
			if math.IsNaN(instant) && unit != "FullYear" {
				return original(call)
			}
			return setTime(call.This, d.instantOf(setUTC(wallClock(instant), call.Arguments...).ToFloat()))
		})
	}

	setUTCFullYear := builtin(d.prototype, "setUTCFullYear")
	objects.BehaviourOf(objects.Member(d.prototype, "setYear")).Call = func(call goja.FunctionCall) goja.Value {
		wall := wallClock(d.getTime(call.This).ToFloat())
		year := math.Trunc(call.Argument(0).ToNumber().ToFloat())
		if year >= 0 && year <= 99 {
			year += 1900
		}
		return setTime(call.This, d.instantOf(setUTCFullYear(wall, gojaabi.Number(year)).ToFloat()))
	}
}
