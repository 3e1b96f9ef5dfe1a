package intl

import (
	"math"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/jsbind"
)

type dateFormat struct {
	format  *dates.Format
	locale  string
	options dates.Options
	zone    dates.Zone
	bound   jsbind.Value
}

func dateTimeFormatClass(r *jsbind.Realm) *jsbind.Object {

	moment := func(value jsbind.Value) time.Time {
		if jsbind.IsUndefined(value) {
			return r.Now().Truncate(time.Millisecond)
		}
		return toTime(r, toNumber(value))
	}
	formatRange := func(f *dateFormat, c jsbind.Call) (parts.List, bool) {
		requireBothEnds(r, c)
		start, end := toNumber(c.Argument(0)), toNumber(c.Argument(1))
		return f.format.FormatRange(toTime(r, start), toTime(r, end), f.zone)
	}

	class := newService(r, "DateTimeFormat", 0, jsbind.Legacy, dateUse{accepts: dateAndTime, shows: dateOnly}.newFormat)
	class.method("formatToParts", 1, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		return partsArray(r, f.format.Format(moment(c.Argument(0)), f.zone))
	})
	class.boundMethod("format", 1, func(f *dateFormat) *jsbind.Value { return &f.bound }, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		return r.String(plainSpaces(f.format.Format(moment(c.Argument(0)), f.zone)))
	})
	class.method("formatRange", 2, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		list, isRange := formatRange(f, c)
		if isRange {
			return r.String(list.String())
		}
		return r.String(plainSpaces(list))
	})
	class.method("formatRangeToParts", 2, func(f *dateFormat, c jsbind.Call) jsbind.Value {
		list, _ := formatRange(f, c)
		return partsArray(r, list)
	})
	return class.Constructor
}

func toTime(r *jsbind.Realm, milliseconds float64) time.Time {
	if math.IsNaN(milliseconds) || math.Abs(milliseconds) > 8.64e15 {
		panic(rangeError(r, "Invalid time value"))
	}
	return time.UnixMilli(int64(milliseconds))
}

// plainSpaces joins the parts of a date. Node replaces the narrow space before "AM" here,
// because programs parse that text, but keeps it in parts and ranges.
func plainSpaces(list parts.List) string {
	for i := range list {
		list[i].Value = strings.ReplaceAll(list[i].Value, "\u202f", " ")
	}
	return list.String()
}

func (f *dateFormat) report(out report) {
	o := f.options
	out.text("locale", f.locale)
	out.text("calendar", o.Calendar)
	out.text("numberingSystem", o.System)
	out.text("timeZone", f.zone.Name)
	if f.format.Shows("hour") != "" {
		out.text("hourCycle", o.HourCycle)
		out.flag("hour12", is12Hour(o.HourCycle))
	}
	if o.Skeleton != "" {
		f.reportComponents(out)
	}
	out.text("dateStyle", o.DateStyle)
	out.text("timeStyle", o.TimeStyle)
}

// reportComponents describes the pattern that was chosen, which may differ from what was asked for.
func (f *dateFormat) reportComponents(out report) {
	sameField := strings.NewReplacer("L", "M", "c", "E", "h", "H", "K", "H", "k", "H", "b", "B")
	for _, component := range components {
		if component.name == fractionOption {
			if digits := len(f.format.Shows("fractionalSecond")); digits > 0 {
				out.integer(fractionOption, digits)
			}
			continue
		}
		out.text(component.name, component.valueOf(sameField.Replace(f.format.Shows(component.name))))
	}
}
