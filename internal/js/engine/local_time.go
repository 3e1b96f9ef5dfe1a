package engine

import (
	"math"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// When clocks change, a local time is skipped or happens twice. ECMAScript reads
// it with the offset from before the change. goja leaves it to time.Date, which
// may pick either. So local times are computed as if in UTC, and converted here.

const dayMillis = 24 * 60 * 60 * 1000

func offsetAt(instant float64) float64 {
	_, seconds := time.UnixMilli(int64(instant)).Zone()
	return float64(seconds) * 1000
}

// instantOf converts a local time, written as if it were UTC.
func instantOf(wall float64) float64 {
	if math.IsNaN(wall) {
		return wall
	}
	before, after := offsetAt(wall-dayMillis), offsetAt(wall+dayMillis)
	if before != after && offsetAt(wall-before) != before && offsetAt(wall-after) == after {
		return wall - after
	}
	return wall - before
}

func (r *Realm) repairLocalTime(class *goja.Object) {
	r.wrap(class, "parse", r.parseLocalTime)
	r.wrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object {
		if len(args) > 1 {
			wall := invoke(callable(class.Get("UTC")), class, args...)
			args = []goja.Value{r.vm.ToValue(instantOf(wall.ToFloat()))}
		} else if len(args) == 1 && goja.IsString(args[0]) {
			args = []goja.Value{invoke(callable(class.Get("parse")), class, args[0])}
		}
		return original(args, newTarget)
	})

	prototype := member(class, "prototype")
	r.wrap(prototype, "toString", r.spellOutZone)
	describe := behaviourOf(member(prototype, "toString")).call
	r.wrapFunction(class, func(goja.FunctionCall, native) goja.Value {
		return invoke(describe, behaviourOf(class).construct(nil, class))
	})
	r.wrap(prototype, "toTimeString", r.spellOutZone)
	for _, unit := range [...]string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		r.wrap(prototype, "set"+unit, func(call goja.FunctionCall, original native) goja.Value {
			instant := invoke(callable(prototype.Get("getTime")), call.This).ToFloat()
			if math.IsNaN(instant) {
				return original(call)
			}
			scratch, err := r.vm.New(class, r.vm.ToValue(instant+offsetAt(instant)))
			throwIf(err)
			wall := invoke(callable(prototype.Get("setUTC"+unit)), scratch, call.Arguments...)
			return invoke(callable(prototype.Get("setTime")), call.This, r.vm.ToValue(instantOf(wall.ToFloat())))
		})
	}
}

func (r *Realm) parseLocalTime(call goja.FunctionCall, original native) goja.Value {
	parsed := original(call)
	if math.IsNaN(parsed.ToFloat()) { // RFC 3339 allows "t" and "z".
		call.Arguments = []goja.Value{r.vm.ToValue(strings.ToUpper(call.Argument(0).String()))}
		parsed = original(call)
	}
	instant := parsed.ToFloat()
	if math.IsNaN(instant) || offsetAt(instant-dayMillis) == offsetAt(instant+dayMillis) {
		return parsed
	}

	// The text is a local time if marking it as UTC gives one that goja would
	// have converted to the same instant.
	for _, mark := range [...]string{"Z", " UTC"} {
		wall := invoke(original, call.This, r.vm.ToValue(call.Argument(0).String()+mark)).ToFloat()
		t := time.UnixMilli(int64(wall)).UTC()
		local := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
		if !math.IsNaN(wall) && wall != instant && float64(local.UnixMilli()) == instant {
			return r.vm.ToValue(instantOf(wall))
		}
	}
	return parsed
}
