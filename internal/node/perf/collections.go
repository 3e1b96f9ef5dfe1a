package perf

import (
	"runtime"
	"runtime/debug"
	"time"
	"weak"

	"github.com/gonode/gonode/jsbind"
)

// majorCollection is NODE_PERFORMANCE_GC_MAJOR. Go's collector has no other kind.
const majorCollection = 4

// collections makes gc entries of the process's collections, each as long as its pauses.
type collections struct {
	watching bool
	reported int64
}

// watchCollections starts to make entries, if an observer wants them.
func (t *timeline) watchCollections() {
	if t.observed["gc"] && !t.collections.watching {
		var stats debug.GCStats
		debug.ReadGCStats(&stats)
		t.collections = collections{watching: true, reported: stats.NumGC}
		t.awaitCollection()
	}
}

// awaitCollection makes garbage, whose cleanup shows that the collector has run.
func (t *timeline) awaitCollection() {
	runtime.AddCleanup(new(*int), func(owner weak.Pointer[timeline]) {
		if t := owner.Value(); t != nil {
			t.Loop.Post(func() { t.Enter(nil, t.reportCollections) })
		}
	}, weak.Make(t))
}

func (t *timeline) reportCollections() {
	if !t.observed["gc"] {
		t.collections.watching = false
		return
	}
	t.awaitCollection()

	var stats debug.GCStats // Its lists start with the latest.
	debug.ReadGCStats(&stats)
	unreported := min(int(stats.NumGC-t.collections.reported), len(stats.Pause))
	t.collections.reported = stats.NumGC
	for i := unreported - 1; i >= 0; i-- {
		detail := t.NewObject()
		jsbind.Define(detail, "kind", t.Int(majorCollection))
		jsbind.Define(detail, "flags", t.Int(0))
		start := t.now() - milliseconds(time.Since(stats.PauseEnd[i])+stats.Pause[i])
		t.announce(t.nodeClass, &entry{name: "gc", kind: "gc", start: start, duration: milliseconds(stats.Pause[i]), detail: detail})
	}
}
