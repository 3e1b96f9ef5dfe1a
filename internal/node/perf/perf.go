// Package perf is node:perf_hooks and the performance global.
package perf

import (
	_ "embed"
	"time"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

var (
	//go:embed timeline.js
	timelineSource string
	//go:embed performance.js
	performanceSource string

	timelineScript    = jsbind.NewScript("node:internal/perf/observe", timelineSource)
	performanceScript = jsbind.NewScript("node:perf_hooks", performanceSource)
)

// timeline is a realm's clock and performance entries. Its observers are in timeline.js.
type timeline struct {
	*jsbind.Realm
	exports *jsbind.Object
	origin  time.Time
	// loopStart is in milliseconds from origin, and -1 until the loop starts.
	loopStart float64

	markClass, measureClass, nodeClass *entryClass

	buffers     map[string][]*entry // by type
	latestMarks map[string]float64
	observed    map[string]bool // the types that some observer wants
	collections collections
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (t *timeline) now() float64 { return milliseconds(t.Uptime()) }

func (t *timeline) setup(r *jsbind.Realm) {
	t.Realm, t.origin = r, r.Host.Origin
	if r.Clock() != nil {
		uptime := r.Uptime()
		t.origin = r.Now().Add(-uptime)
	}

	native := r.NewObject()
	jsbind.Define(native, "timeOrigin", r.Number(float64(t.origin.UnixMicro())/1000))
	r.Method(native, "now", 0, func(jsbind.Call) jsbind.Value { return r.Number(t.now()) })
	r.Method(native, "idleTime", 0, func(jsbind.Call) jsbind.Value { return r.Number(milliseconds(r.Loop.IdleTime())) })
	r.Method(native, "turns", 0, func(jsbind.Call) jsbind.Value { return r.Int(int(r.Loop.Turns())) })
	t.watchLoopStart()
	r.Method(native, "loopStart", 0, func(jsbind.Call) jsbind.Value { return r.Number(t.loopStart) })
	t.addTimeline(native)
	addHistograms(r, native)
	t.exports = timelineScript.Run(r, native).(*jsbind.Object)
	jsbind.Define(t.exports, "native", native)
}

func (t *timeline) addTimeline(native *jsbind.Object) {
	t.buffers, t.latestMarks, t.observed = map[string][]*entry{}, map[string]float64{}, map[string]bool{}
	t.defineEntries(native)
	t.addBuffers(native)
	t.Method(native, "mark", 1, t.mark)
	t.Method(native, "measure", 1, t.measure)
	t.Method(native, "recordSince", 4, func(c jsbind.Call) jsbind.Value {
		return t.recordSince(c.Argument(0).String(), c.Argument(1).String(), c.Argument(2).ToFloat(), c.Argument(3))
	})
	t.Method(native, "setObserved", 1, func(c jsbind.Call) jsbind.Value {
		clear(t.observed)
		for _, kind := range t.CheckArray(c.Argument(0), "types") {
			t.observed[kind.String()] = true
		}
		t.watchCollections()
		return jsbind.Undefined
	})
}

// watchLoopStart notes when the first turn begins. If that is already past, the
// loop counts as having run from the origin.
func (t *timeline) watchLoopStart() {
	if t.Loop.Turns() > 0 {
		return
	}
	t.loopStart = -1
	var first *uv.Prepare
	first = t.Loop.NewPrepare(func() {
		t.loopStart = t.now()
		first.Stop()
	})
	first.Start()
	first.Unref()
}

// Module builds node:perf_hooks.
func Module(r *jsbind.Realm) jsbind.Value {
	return performanceScript.Run(r, jsbind.Shared(r, (*timeline).setup).exports)
}

// Observed reports whether a PerformanceObserver wants entries of a type, such as "http".
func Observed(r *jsbind.Realm, entryType string) bool {
	t := jsbind.Existing[timeline](r)
	return t != nil && t.observed[entryType]
}

// Record gives observers an entry that lasted from start until now.
func Record(r *jsbind.Realm, name, entryType string, start time.Time, detail jsbind.Value) {
	if t := jsbind.Existing[timeline](r); t != nil {
		t.recordSince(name, entryType, milliseconds(start.Sub(t.origin)), detail)
	}
}
