// Package date makes goja's Date read, write and count local times as V8's does.
package date

import (
	"fmt"
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/datetext"
	localised "github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/internal/lib/timezone"
)

// maxTime is the furthest that a Date can be from 1970, in milliseconds.
const maxTime = 8.64e15

// Repair takes effect when a script first reads the global, and only then reads zone.
func Repair(r *objects.Realm, zone *timezone.Local) {
	r.Global.Amend(objects.NameKey("Date"), func(class goja.Value) {
		d := &dates{Realm: r, zone: *zone, class: class.(*goja.Object)}
		d.prototype = objects.Member(d.class, "prototype")
		d.getTime = builtin(d.prototype, "getTime")
		d.repairClass()
		d.repairGetters()
		d.repairSetters()
		d.repairText()
	})
}

type dates struct {
	*objects.Realm
	class, prototype *goja.Object
	getTime          func(this goja.Value, args ...goja.Value) goja.Value
	zone             timezone.Local
	zoneNames        localised.LocalZoneNames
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
		return d.parse(d.ToString(call.Argument(0)))
	}

	objects.WrapConstructor(d.class, func(args []goja.Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
		switch {
		case len(args) > 1:
			args = []goja.Value{d.instantOf(utc(d.class, args...).ToFloat())}
		case len(args) == 1 && !gojaabi.IsNumber(args[0]):
			args = []goja.Value{d.timeOf(args[0])}
		}
		return original(args, newTarget)
	})
}

// timeOf parses the constructor's only argument, if that comes to be a string.
func (d *dates) timeOf(argument goja.Value) goja.Value {
	if object, ok := argument.(*goja.Object); ok && object.ClassName() != "Date" {
		argument = objects.ToPrimitive(object, "default")
	}
	if gojaabi.IsString(argument) {
		return d.parse(argument)
	}
	return argument
}

func (d *dates) parse(text goja.Value) goja.Value {
	switch milliseconds, local, ok := datetext.Parse(text.String()); {
	case !ok:
		return goja.NaN()
	case local:
		return d.instantOf(milliseconds)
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

func (d *dates) repairText() {
	day := func(t time.Time) string { return t.Format("Mon Jan 02 ") + yearText(t.Year()) }
	clock := func(t time.Time) string { return t.Format("15:04:05 GMT-0700 (") + d.zoneNames.At(t) + ")" }
	d.replaceReader("toDateString", func(t time.Time) goja.Value { return d.VM.ToValue(day(t)) })
	d.replaceReader("toTimeString", func(t time.Time) goja.Value { return d.VM.ToValue(clock(t)) })
	d.replaceReader("toString", func(t time.Time) goja.Value { return d.VM.ToValue(day(t) + " " + clock(t)) })

	construct, describe := objects.ConstructorOf(d.class), builtin(d.prototype, "toString")
	objects.BehaviourOf(d.class).Call = func(goja.FunctionCall) goja.Value { return describe(construct(nil, d.class)) }
}

func yearText(year int) string {
	if year < 0 {
		return fmt.Sprintf("-%04d", -year)
	}
	return fmt.Sprintf("%04d", year)
}
