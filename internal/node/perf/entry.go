package perf

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An entry is the state of a PerformanceEntry.
type entry struct {
	object          *jsbind.Object
	name, kind      string
	start, duration float64 // in milliseconds
	detail          jsbind.Value
}

type entryClass = jsbind.Class[entry]

// defineEntries makes the classes of entry. Built-in scripts construct the base class
// with a token, a name, a type, a start and a duration.
func (t *timeline) defineEntries(native *jsbind.Object) {
	token := goja.NewSymbol("internal")
	base := jsbind.NewClass[entry](t.Realm, jsbind.ClassSpec{
		Name: "PerformanceEntry", Style: jsbind.Web,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			if c.Argument(0) != token {
				panic(t.TypeError("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor"))
			}
			jsbind.Attach(this, &entry{
				object: this, name: c.Argument(1).String(), kind: c.Argument(2).String(),
				start: c.Argument(3).ToFloat(), duration: c.Argument(4).ToFloat(),
			})
		},
	})
	base.Getter("name", func(e *entry) jsbind.Value { return t.String(e.name) })
	base.Getter("entryType", func(e *entry) jsbind.Value { return t.String(e.kind) })
	base.Getter("startTime", func(e *entry) jsbind.Value { return t.Number(e.start) })
	base.Getter("duration", func(e *entry) jsbind.Value { return t.Number(e.duration) })

	withDetail := func(name string, initialise func(*jsbind.Object, jsbind.Call)) *entryClass {
		class := jsbind.NewClass[entry](t.Realm, jsbind.ClassSpec{Name: name, Style: jsbind.Web, Parent: base.Constructor, Init: initialise})
		class.Getter("detail", func(e *entry) jsbind.Value { return jsbind.OrNull(e.detail) })
		jsbind.Define(native, name, class.Constructor)
		return class
	}
	t.measureClass, t.nodeClass = withDetail("PerformanceMeasure", nil), withDetail("PerformanceNodeEntry", nil)
	t.markClass = withDetail("PerformanceMark", func(this *jsbind.Object, c jsbind.Call) {
		mark := t.newMark(c)
		mark.object = this
		jsbind.Attach(this, mark)
	})
	jsbind.Define(native, "PerformanceEntry", base.Constructor)
	jsbind.Define(native, "internal", token)
}

// announce gives an entry its object, and offers that to the observers.
func (t *timeline) announce(class *entryClass, e *entry) *jsbind.Object {
	e.object = class.Wrap(e)
	if t.observed[e.kind] {
		t.Invoke(t.exports, "notify", e.object)
	}
	return e.object
}

func (t *timeline) recordSince(name, kind string, start float64, detail jsbind.Value) *jsbind.Object {
	return t.announce(t.nodeClass, &entry{name: name, kind: kind, start: start, duration: t.now() - start, detail: detail})
}

// addBuffers lets the scripts use the entries that the timeline keeps.
func (t *timeline) addBuffers(native *jsbind.Object) {
	t.Method(native, "keep", 1, func(c jsbind.Call) jsbind.Value {
		t.keep(t.markClass.Self(c.Argument(0)))
		return jsbind.Undefined
	})
	t.Method(native, "count", 1, func(c jsbind.Call) jsbind.Value { return t.Int(len(t.buffers[c.Argument(0).String()])) })
	t.Method(native, "clear", 2, func(c jsbind.Call) jsbind.Value {
		t.clear(c.Argument(0).String(), c.Argument(1))
		return jsbind.Undefined
	})

	// select takes a list of entries, or undefined for all that are kept, a name and a type.
	t.Method(native, "select", 3, func(c jsbind.Call) jsbind.Value {
		if jsbind.IsUndefined(c.Argument(0)) {
			return t.selection(slices.Concat(t.buffers["mark"], t.buffers["measure"], t.buffers["resource"]), c.Argument(1), c.Argument(2))
		}
		var entries []*entry
		for _, object := range t.CheckArray(c.Argument(0), "entries") {
			entries = append(entries, t.markClass.Self(object))
		}
		return t.selection(entries, c.Argument(1), c.Argument(2))
	})
}

func (t *timeline) keep(e *entry) *entry {
	t.buffers[e.kind] = append(t.buffers[e.kind], e)
	return e
}

func (t *timeline) clear(kind string, name jsbind.Value) {
	named := t.matcher(name)
	t.buffers[kind] = slices.DeleteFunc(t.buffers[kind], func(e *entry) bool {
		if kind == "mark" && named(e.name) {
			delete(t.latestMarks, e.name)
		}
		return named(e.name)
	})
}

// matcher accepts any text if wanted is undefined.
func (t *timeline) matcher(wanted jsbind.Value) func(string) bool {
	if jsbind.IsUndefined(wanted) {
		return func(string) bool { return true }
	}
	text := t.ToString(wanted).String()
	return func(other string) bool { return other == text }
}

// selection lists the entries of a name and type, in order of time. It reuses the slice.
func (t *timeline) selection(entries []*entry, name, kind jsbind.Value) jsbind.Value {
	named, ofKind := t.matcher(name), t.matcher(kind)
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return !named(e.name) || !ofKind(e.kind) })
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.start, b.start) })

	objects := make([]jsbind.Value, len(entries))
	for i, e := range entries {
		objects[i] = e.object
	}
	return t.NewArray(objects...)
}
