// Package trace owns the tools that show what a loop does: the phase trace as text,
// as Chrome trace events and as a page, the warning about a blocked loop, and the
// list of what keeps a loop alive. None of them changes the order of callbacks.
package trace

import (
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/uv"
)

// Options says which tools to run. Any writer may be nil.
type Options struct {
	Text       io.Writer
	Color      bool
	JSON, HTML io.Writer

	// Blocked is given a report, on another goroutine, when a callback has held the
	// loop for BlockedAfter.
	Blocked      func(report string)
	BlockedAfter time.Duration

	// Browser names lanes after the browser's loop, not libuv's phases.
	Browser bool
	// Skipped, if set, returns how much time a virtual clock has jumped over. Any
	// goroutine may call it.
	Skipped func() time.Duration
}

// A Tracer is the observer of one realm and the monitor of its loop. Its methods
// are for the realm's goroutine, unless they say otherwise.
type Tracer struct {
	realm        *jsbind.Realm
	options      Options
	origin       time.Time
	sites        map[goja.StackFrame]*site
	sitesByPlace map[place]*site
	keepers      map[uv.Keeper]keeper
	watchdog     *watchdog
	lastID       uint64
	heard        string // the last signal that the script was given

	turn  uint64
	phase phases.Phase
	// current is the step in progress, or nil. lane is that of the last callback.
	current *step
	lane    string

	// mu guards the rest: workers report too, and a signal may close the tracer.
	mu      sync.Mutex
	sinks   []sink
	working map[*cause]struct{}
	failure error
}

// New returns a Tracer. Give its Phase method to a loop, then Attach the realm.
func New(options Options) *Tracer {
	t := &Tracer{options: options, origin: time.Now(), keepers: map[uv.Keeper]keeper{}}
	t.sites, t.sitesByPlace = map[goja.StackFrame]*site{}, map[place]*site{}
	t.working = map[*cause]struct{}{}
	if options.Text != nil {
		t.sinks = append(t.sinks, &textSink{out: options.Text, color: options.Color, browser: options.Browser})
	}
	if options.JSON != nil {
		t.sinks = append(t.sinks, newChromeSink(options.JSON))
	}
	if options.HTML != nil {
		t.sinks = append(t.sinks, newPageSink(options.HTML, options.Browser))
	}
	return t
}

// Attach starts following a realm that has not run yet.
func (t *Tracer) Attach(r *jsbind.Realm) {
	t.realm = r
	r.Observe(t)
	r.Loop.SetMonitor(t)
	r.AtEnd(func() { _ = t.Close() }) // The owner's own Close reports the error.
	if t.options.BlockedAfter > 0 {
		t.watchdog = newWatchdog(r, t.options.BlockedAfter, t.options.Blocked)
	}
}

// Close completes the traces, and returns any error in writing them. Any goroutine
// may call it, any number of times.
func (t *Tracer) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.sinks {
		t.failure = errors.Join(t.failure, s.close(t.now()))
	}
	t.sinks = nil
	return t.failure
}

func (t *Tracer) now() time.Duration {
	if t.options.Skipped != nil {
		return time.Since(t.origin) + t.options.Skipped()
	}
	return time.Since(t.origin)
}

func (t *Tracer) send(e event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.sinks {
		s.record(e)
	}
}

// emit sends an event of the loop's goroutine, announcing its step first.
func (t *Tracer) emit(e event) {
	e.at, e.step = t.now(), t.current
	ticks, microtasks := t.realm.Backlog()
	e.ticks, e.microtasks = e.ticks+ticks, e.microtasks+microtasks
	if s := t.current; s != nil && !s.announced {
		s.announced = true
		t.send(event{kind: stepBegan, at: s.start, step: s, ticks: s.ticks, microtasks: s.microtasks})
	}
	t.send(e)
}

// Phase is a phases.Trace.
func (t *Tracer) Phase(turn uint64, phase phases.Phase) { t.turn, t.phase = turn, phase }

// Defer implements jsbind.Observer.
func (t *Tracer) Defer(kind string) jsbind.Cause {
	if strings.HasPrefix(kind, "SIG") {
		t.heard = kind
	}
	c := t.newCause(kind)
	if t.current != nil && (kind == "tick" || kind == "microtask" || kind == "promise") {
		t.emit(event{kind: queued, cause: c})
	}
	return c
}

// Wait implements jsbind.Observer.
func (t *Tracer) Wait(note jsbind.Cause, waiting bool) {
	c, known := note.(*cause)
	switch {
	case !known:
	case waiting:
		c.at = t.now()
		t.emit(event{kind: queued, cause: c, waits: true})
	default:
		// This also happens just before a callback runs, so it announces no step.
		t.send(event{kind: unqueued, cause: c})
	}
}

// Begin implements jsbind.Observer.
func (t *Tracer) Begin(level jsbind.Step, note jsbind.Cause) {
	t.finishStep(level)
	c, _ := note.(*cause)
	if level == jsbind.Callback {
		t.lane = t.laneFor(c)
	}
	s := &step{level: level, cause: c, turn: t.turn, lane: t.lane, start: t.now()}
	s.ticks, s.microtasks = t.realm.Backlog()
	t.current = s
	t.watchdog.begin(s)
	if c != nil && (c.site != nil || c.kind == "script") {
		t.emit(event{kind: stepRuns})
	}
}

// Identify implements jsbind.Observer.
func (t *Tracer) Identify(note jsbind.Cause) {
	if c, known := note.(*cause); known && t.current != nil && !t.current.announced {
		t.current.cause = c
		t.watchdog.identify(c)
		t.emit(event{kind: stepRuns})
	}
}

// End implements jsbind.Observer.
func (t *Tracer) End() {
	t.finishStep(jsbind.Callback)
	t.watchdog.end()
}

// finishStep leaves out an internal callback that did nothing and queued nothing.
func (t *Tracer) finishStep(next jsbind.Step) {
	// The next step has already left its queue, and is counted as still in it.
	ended := event{kind: stepEnded}
	switch next {
	case jsbind.Tick:
		ended.ticks = 1
	case jsbind.Microtask:
		ended.microtasks = 1
	}
	if s := t.current; s != nil && (s.announced || s.level != jsbind.Callback || next != jsbind.Callback) {
		t.emit(ended)
	}
	t.current = nil
}

// Output implements jsbind.Observer.
func (t *Tracer) Output(fd int, data []byte) {
	e := event{kind: printed, fd: fd, data: data}
	if t.options.HTML != nil {
		e.site = t.callerSite()
	}
	t.emit(e)
}

// Work implements uv.Monitor.
func (t *Tracer) Work() func(perform func()) {
	c := t.newCause("")
	t.mu.Lock()
	t.working[c] = struct{}{}
	t.mu.Unlock()
	return func(perform func()) {
		start := t.now()
		perform()
		t.send(event{kind: worked, cause: c, since: start, at: t.now()})
		t.mu.Lock()
		delete(t.working, c)
		t.mu.Unlock()
	}
}

func (t *Tracer) laneFor(c *cause) string {
	switch {
	case !t.options.Browser && t.phase == phases.Outside:
		return "main"
	case !t.options.Browser:
		return t.phase.String()
	case c != nil && c.kind == "frame":
		return "render"
	case c != nil && c.kind == "idle":
		return "idle"
	}
	return "task"
}
