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
	// WhyAlive enables [Tracer.WhyAlive].
	WhyAlive bool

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
	startDir     string
	sites        map[goja.StackFrame]*site
	sitesByPlace map[place]*site
	frames       []goja.StackFrame
	keepers      map[uv.Keeper]keeper
	probe        *probe
	watchdog     *watchdog
	heard        string // the last signal that the script was given

	lastID, ticksRun, microtasksRun uint64
	// lane is that of the last callback.
	lane string
	// initial is the backlog at the start of the current step.
	initial backlog

	// mu guards the rest: workers report too, and a page may be written at any moment.
	// Only the realm's goroutine sets current and recorder, so it reads them freely.
	mu       sync.Mutex
	current  *step     // the one in progress, or nil
	recorder *recorder // nil unless a page is being recorded
	sinks    []sink
	working  map[*cause]struct{}
	script   string
	failure  error

	closing sync.Once
}

// Attach starts following a realm, between two of its callbacks or before the first.
func Attach(r *jsbind.Realm, options Options) *Tracer {
	t := &Tracer{
		realm: r, options: options, origin: time.Now(), startDir: r.Host.Dir,
		sites: map[goja.StackFrame]*site{}, sitesByPlace: map[place]*site{},
		keepers: map[uv.Keeper]keeper{}, working: map[*cause]struct{}{},
	}
	t.probe = newProbe(t)
	if options.Text != nil {
		t.sinks = append(t.sinks, &textSink{out: options.Text, color: options.Color, browser: options.Browser})
	}
	if options.JSON != nil {
		t.sinks = append(t.sinks, newChromeSink(options.JSON))
	}
	if options.HTML != nil {
		t.recorder = newRecorder(0)
	}
	if options.BlockedAfter > 0 {
		t.watchdog = newWatchdog(t.probe, r.Host.Dir, options.BlockedAfter, options.Blocked)
	}
	r.Observe(t)
	r.Loop.SetMonitor(t)
	return t
}

// SetScript names the main script, for the heading of a page. Any goroutine may call it.
func (t *Tracer) SetScript(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.script = shortPath(t.startDir, name)
}

// CloseAtEnd makes the end of the realm complete the traces.
func (t *Tracer) CloseAtEnd() {
	t.realm.AtEnd(func() { _ = t.closeWith(t.ending()) }) // The owner's own Close reports the error.
}

// Close completes the traces, and returns any error in writing them. Any goroutine
// may call it, any number of times.
func (t *Tracer) Close() error { return t.closeWith(ending{Kind: "running"}) }

func (t *Tracer) closeWith(end ending) error {
	t.closing.Do(func() {
		if t.options.HTML != nil {
			t.failure = t.snapshot(end).writePage(t.options.HTML)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, s := range t.sinks {
			t.failure = errors.Join(t.failure, s.close(t.now()))
		}
		t.sinks = nil
	})
	return t.failure
}

func (t *Tracer) now() time.Duration {
	if t.options.Skipped != nil {
		return time.Since(t.origin) + t.options.Skipped()
	}
	return time.Since(t.origin)
}

func (t *Tracer) backlog() backlog {
	ticks, microtasks := t.realm.Backlog()
	return backlog{int32(ticks), int32(microtasks)}
}

// send, announce and emit need mu.
func (t *Tracer) send(e *event) {
	if t.recorder != nil {
		t.recorder.record(e)
	}
	for _, s := range t.sinks {
		s.record(*e)
	}
}

// announce sends the start of the current step, unless that has been done.
func (t *Tracer) announce() {
	if s := t.current; s != nil && !s.announced {
		s.announced = true
		t.send(&event{kind: stepBegan, at: s.start, step: s, backlog: t.initial})
	}
}

// emit sends an event of the current step.
func (t *Tracer) emit(e *event) {
	t.announce()
	e.step, e.backlog = t.current, t.backlog()
	t.send(e)
}

// Defer implements jsbind.Observer.
func (t *Tracer) Defer(kind string) jsbind.Cause {
	if strings.HasPrefix(kind, "SIG") {
		t.heard = kind
	}
	c := t.newCause(kind)
	if t.current != nil && (kind == "tick" || kind == "microtask" || kind == "promise") {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.emit(&event{kind: queued, cause: c})
		if kind == "promise" && t.recorder != nil {
			t.probe.followSubscription()
		}
	}
	return c
}

// Wait implements jsbind.Observer.
func (t *Tracer) Wait(note jsbind.Cause, waiting bool) {
	c := t.causeOf(note)
	if c == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if waiting {
		t.noteTime(c)
		t.emit(&event{kind: queued, cause: c, waits: true})
	} else {
		// This also happens just before a callback runs, so it announces no step.
		t.send(&event{kind: unqueued, cause: c, backlog: t.backlog()})
	}
}

// Begin implements jsbind.Observer.
func (t *Tracer) Begin(level jsbind.Step, note jsbind.Cause) {
	c := t.causeOf(note)
	switch level {
	case jsbind.Callback:
		t.lane = t.laneFor(c)
	case jsbind.Tick:
		t.ticksRun++
	case jsbind.Microtask:
		t.microtasksRun++
	}
	t.lastID++
	s := &step{
		id: t.lastID, level: level, turn: t.realm.Loop.Turns(), lane: t.lane, start: t.now(),
		ticksRun: t.ticksRun, microtasksRun: t.microtasksRun,
	}
	t.begin(s, c)
	t.watchdog.begin(s)
}

func (t *Tracer) begin(s *step, c *cause) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.finishStep(s.level, s.start)
	s.setCause(c)
	t.current, t.initial = s, t.backlog()
	if c != nil && (c.site != nil || c.kind == "script") {
		t.announce()
	}
	t.probe.beginStep()
}

// Identify implements jsbind.Observer.
func (t *Tracer) Identify(note jsbind.Cause) {
	c := t.causeOf(note)
	if c == nil || t.current == nil || t.current.announced {
		return
	}
	t.watchdog.identify(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current.setCause(c)
	t.announce()
}

// End implements jsbind.Observer.
func (t *Tracer) End() {
	t.mu.Lock()
	t.finishStep(jsbind.Callback, t.now())
	t.mu.Unlock()
	t.watchdog.end()
}

// finishStep leaves out an internal callback that did nothing and queued nothing.
func (t *Tracer) finishStep(next jsbind.Step, at time.Duration) {
	s := t.current
	if s == nil {
		return
	}
	s.end = at
	if s.announced || s.level != jsbind.Callback || next != jsbind.Callback {
		t.announce()
		// The next step has already left its queue, and is counted as still in it.
		ended := event{kind: stepEnded, at: at, step: s, backlog: t.backlog()}
		switch next {
		case jsbind.Tick:
			ended.ticks++
		case jsbind.Microtask:
			ended.microtasks++
		}
		t.send(&ended)
	}
	t.current = nil
}

// Output implements jsbind.Observer.
func (t *Tracer) Output(fd int, data []byte) {
	e := event{kind: printed, at: t.now(), fd: fd, data: data}
	if t.recorder != nil {
		e.site = t.callerSite()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emit(&e)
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
		t.mu.Lock()
		defer t.mu.Unlock()
		t.send(&event{kind: worked, cause: c, since: start, at: t.now()})
		delete(t.working, c)
	}
}

func (t *Tracer) laneFor(c *cause) string {
	switch phase := t.realm.Loop.Phase(); {
	case !t.options.Browser && phase == phases.Outside:
		return "main"
	case !t.options.Browser:
		return phase.String()
	case c != nil && c.kind == "frame":
		return "render"
	case c != nil && c.kind == "idle":
		return "idle"
	}
	return "task"
}
