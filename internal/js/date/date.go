// Package date makes goja's Date read, write and count local times as V8's does.
package date

import (
	"math"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/datetext"
	localised "github.com/gonode/gonode/internal/lib/i18n/dates"
)

// maxTime is the furthest that a Date can be from 1970, in milliseconds.
const maxTime = 8.64e15

// Repair takes effect when a script first reads the global.
func Repair(r *objects.Realm) {
	r.Global.Amend(objects.NameKey("Date"), func(class goja.Value) {
		d := &dates{Realm: r, class: class.(*goja.Object)}
		d.repairClass()
		d.repairPrototype()
	})
}

type dates struct {
	*objects.Realm
	class     *goja.Object
	zoneNames localised.LocalZoneNames
}

// builtin returns what a function does now, whatever later happens to it.
func builtin(owner *goja.Object, name string) func(this goja.Value, args ...goja.Value) goja.Value {
	native := objects.CallableOf(owner.Get(name))
	return func(this goja.Value, args ...goja.Value) goja.Value {
		return native(goja.FunctionCall{This: this, Arguments: args})
	}
}

func (d *dates) repairClass() {
	utc := builtin(d.class, "UTC")
	objects.BehaviourOf(objects.Member(d.class, "parse")).Call = func(call goja.FunctionCall) goja.Value {
		return parse(d.ToString(call.Argument(0)))
	}

	objects.WrapConstructor(d.class, func(args []goja.Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
		switch {
		case len(args) > 1:
			args = []goja.Value{instantOf(utc(d.class, args...).ToFloat())}
		case len(args) == 1 && !gojaabi.IsNumber(args[0]):
			args = []goja.Value{timeOf(args[0])}
		}
		return original(args, newTarget)
	})
}

// timeOf parses the constructor's only argument, if that comes to be a string.
func timeOf(argument goja.Value) goja.Value {
	if object, ok := argument.(*goja.Object); ok && object.ClassName() != "Date" {
		argument = objects.ToPrimitive(object, "default")
	}
	if gojaabi.IsString(argument) {
		return parse(argument)
	}
	return argument
}

func parse(text goja.Value) goja.Value {
	switch milliseconds, local, ok := datetext.Parse(text.String()); {
	case !ok:
		return goja.NaN()
	case local:
		return instantOf(milliseconds)
	default:
		return clip(milliseconds)
	}
}

func clip(milliseconds float64) goja.Value {
	if math.Abs(milliseconds) > maxTime {
		return goja.NaN()
	}
	return gojaabi.Number(milliseconds)
}

func (d *dates) repairPrototype() {
	prototype := objects.Member(d.class, "prototype")
	objects.Wrap(objects.Member(prototype, "toString"), d.spellOutZone)
	objects.Wrap(objects.Member(prototype, "toTimeString"), d.spellOutZone)

	construct, describe := objects.ConstructorOf(d.class), builtin(prototype, "toString")
	objects.BehaviourOf(d.class).Call = func(goja.FunctionCall) goja.Value { return describe(construct(nil, d.class)) }

	// A local setter is the UTC one, applied to a date that holds the wall-clock time.
	getTime, setTime := builtin(prototype, "getTime"), builtin(prototype, "setTime")
	for _, unit := range [...]string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		setUTC := builtin(prototype, "setUTC"+unit)
		objects.Wrap(objects.Member(prototype, "set"+unit), func(call goja.FunctionCall, original gojaabi.Native) goja.Value {
			instant := getTime(call.This).ToFloat()
			if math.IsNaN(instant) {
				return original(call)
			}
			wall := construct([]goja.Value{gojaabi.Number(instant + offsetAt(instant))}, d.class)
			return setTime(call.This, instantOf(setUTC(wall, call.Arguments...).ToFloat()))
		})
	}
}

// spellOutZone replaces the abbreviation that ends goja's text of a date.
func (d *dates) spellOutZone(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	written := original(call)
	text, _, valid := strings.Cut(written.String(), " (")
	if !valid {
		return written
	}
	return d.VM.ToValue(text + " (" + d.zoneNames.At(call.This.Export().(time.Time)) + ")")
}
