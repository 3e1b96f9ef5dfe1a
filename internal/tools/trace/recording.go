package trace

import (
	"io"

	"github.com/gonode/gonode/jsbind"
)

// A Recording gathers a page of a realm that may be running already, and that may go on
// after it. There can be one at a time.
type Recording struct {
	tracer *Tracer
	// ownsTracer is false if the realm has other tools, which need the tracer.
	ownsTracer bool
}

// Record starts a Recording, between two callbacks or before the first. Script is the
// page's heading, and browser is as in [Options].
func Record(r *jsbind.Realm, script string, browser bool) *Recording {
	t, isTraced := r.Observer().(*Tracer)
	if !isTraced {
		t = Attach(r, Options{Browser: browser})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.script, t.recorder = script, newRecorder(t.now())
	return &Recording{tracer: t, ownsTracer: !isTraced}
}

// A Page is a recording as it was at one moment. Any goroutine may use it.
type Page struct{ snapshot *snapshot }

// Write writes the page's HTML.
func (p Page) Write(out io.Writer) error { return p.snapshot.writePage(out) }

// Page returns what has been recorded so far. Any goroutine may call it before Stop,
// even while the loop is blocked.
func (r *Recording) Page() Page { return Page{r.tracer.snapshot(ending{Kind: "running"})} }

// LastPage is Page for a realm that has halted, and says why it did.
func (r *Recording) LastPage() Page { return Page{r.tracer.snapshot(r.tracer.ending())} }

// Stop ends the recording and its cost, between two callbacks.
func (r *Recording) Stop() {
	t := r.tracer
	t.mu.Lock()
	t.recorder = nil
	t.mu.Unlock()
	// Microtasks that an exception has left in their queue still need an observer.
	if r.ownsTracer && !t.realm.HasQueuedWork() {
		t.probe.remove()
		t.realm.Observe(nil)
		t.realm.Loop.SetMonitor(nil)
	}
}
