package perf

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// newMark takes a name, and options with a startTime and a detail.
func (t *timeline) newMark(c jsbind.Call) *entry {
	if len(c.Arguments) == 0 {
		panic(t.MissingArgs("name"))
	}
	mark, options := &entry{name: t.ToString(c.Argument(0)).String(), kind: "mark", start: t.now()}, c.Argument(1)
	if !jsbind.IsNullish(options) {
		t.CheckObject(options, "options")
	}
	if start := jsbind.Get(options, "startTime"); !jsbind.IsUndefined(start) {
		t.CheckNumber(start, "startTime")
		mark.start = t.timeOf(start)
	}
	mark.detail = t.detailOf(options)
	return mark
}

func (t *timeline) detailOf(options jsbind.Value) jsbind.Value {
	if detail := jsbind.Get(options, "detail"); !jsbind.IsNullish(detail) {
		return clone.Seal(t.Realm, detail, nil).Open(t.Realm)
	}
	return nil
}

func (t *timeline) mark(c jsbind.Call) jsbind.Value {
	mark := t.newMark(c)
	t.latestMarks[mark.name] = mark.start
	return t.announce(t.markClass, t.keep(mark))
}

func (t *timeline) measure(c jsbind.Call) jsbind.Value {
	name := t.CheckString(c.Argument(0), "name")
	start, end := t.spanOf(c.Argument(1), c.Argument(2))
	measure := &entry{name: name, kind: "measure", start: start, duration: end - start, detail: t.detailOf(c.Argument(1))}
	return t.announce(t.measureClass, t.keep(measure))
}

// spanOf works out the times from the arguments of measure.
func (t *timeline) spanOf(startOrOptions, endMark jsbind.Value) (start, end float64) {
	given := func(v jsbind.Value) bool { return !jsbind.IsNullish(v) }
	from, to, duration := startOrOptions, endMark, jsbind.Get(startOrOptions, "duration")
	if options, ok := startOrOptions.(*jsbind.Object); ok {
		from, to = jsbind.Get(options, "start"), jsbind.Get(options, "end")
		switch {
		case given(endMark) && (given(from) || given(to)):
			panic(t.invalidMeasure("endMark must not be specified"))
		case given(from) && given(to) && given(duration):
			panic(t.invalidMeasure("Must not have options.start, options.end, and options.duration specified"))
		case given(endMark):
			to = endMark
		}
	}

	if given(from) {
		start = t.timeOf(from)
	}
	end = t.now()
	if given(to) {
		end = t.timeOf(to)
	}
	if given(duration) && given(from) {
		end = start + t.timeOf(duration)
	} else if given(duration) && given(to) {
		start = end - t.timeOf(duration)
	}
	return start, end
}

func (t *timeline) invalidMeasure(message string) *jsbind.Object {
	return t.TypeError("ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", "%s", message)
}

// timeOf takes a time, the name of a mark, or that of a milestone in nodeTiming.
func (t *timeline) timeOf(v jsbind.Value) float64 {
	if goja.IsNumber(v) {
		if v.ToFloat() < 0 {
			panic(t.TypeError("ERR_PERFORMANCE_INVALID_TIMESTAMP", "%s is not a valid timestamp", v))
		}
		return v.ToFloat()
	}
	name := t.ToString(v).String()
	if start, marked := t.latestMarks[name]; marked {
		return start
	}
	if milestone := jsbind.Get(t.exports.Get("nodeTiming"), name); goja.IsNumber(milestone) {
		return milestone.ToFloat()
	}
	panic(events.NewDOMException(t.Realm, `The "`+name+`" performance mark has not been set`, "SyntaxError"))
}
