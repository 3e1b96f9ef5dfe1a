package trace

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/jsbind"
)

const (
	// chainLength is how many ticks and microtasks make a chain, not one slow step.
	chainLength = 100
	// nativePatience is how long a report waits for a native function to return.
	nativePatience = 50 * time.Millisecond
	maxFrames      = 10
)

// A watchdog reports each callback that holds the loop for too long, while it does.
// The methods that the Tracer calls do nothing on nil.
type watchdog struct {
	limit   time.Duration
	report  func(string)
	dir     string
	probe   *probe
	samples chan []stack.Frame
	timer   *time.Timer
	armed   bool
	// The loop sends on ended to a report in progress, which receives when it is done.
	ended chan struct{}

	mu       sync.Mutex
	progress progress
}

// progress is what has run since the loop last had control.
type progress struct {
	callback, latest  step
	ticks, microtasks int
}

func newWatchdog(p *probe, dir string, limit time.Duration, report func(string)) *watchdog {
	w := &watchdog{limit: limit, report: report, dir: dir, probe: p, samples: make(chan []stack.Frame, 1), ended: make(chan struct{})}
	w.timer = time.AfterFunc(time.Hour, w.reportBlockage)
	w.timer.Stop()
	return w
}

func (w *watchdog) begin(s *step) {
	if w == nil {
		return
	}
	if s.level == jsbind.Callback {
		w.end()
		w.armed = true
		defer w.timer.Reset(w.limit)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	switch s.level {
	case jsbind.Callback:
		w.progress = progress{callback: *s}
	case jsbind.Tick:
		w.progress.ticks++
	case jsbind.Microtask:
		w.progress.microtasks++
	}
	w.progress.latest = *s
}

func (w *watchdog) identify(c *cause) {
	if w != nil {
		w.mu.Lock()
		w.progress.latest.cause = c
		w.mu.Unlock()
	}
}

// end lets a report finish first, so that an exit cannot lose it.
func (w *watchdog) end() {
	if w == nil || !w.armed {
		return
	}
	w.armed = false
	if !w.timer.Stop() {
		w.ended <- struct{}{}
		<-w.ended
	}
}

func (w *watchdog) reportBlockage() {
	defer func() { w.ended <- struct{}{} }()
	w.lateSample()
	w.probe.request(&w.probe.watchdogWaits)
	w.mu.Lock()
	headline := w.progress.describe(w.limit)
	w.mu.Unlock()

	for patience := time.After(nativePatience); ; {
		select {
		case frames := <-w.samples:
			w.report(headline + w.format(frames))
			<-w.ended
			return
		case <-w.ended:
			w.report(headline + w.format(w.lateSample()))
			return
		case <-patience:
			w.report(headline + "    inside a native function; the stack follows when that returns\n")
			headline = "gonode: the native function that blocked the loop was called\n"
		}
	}
}

// receive takes the stack that a report has asked for.
func (w *watchdog) receive(frames []stack.Frame) {
	select {
	case w.samples <- frames:
	default:
	}
}

// lateSample takes one that nobody was waiting for, if there is any.
func (w *watchdog) lateSample() []stack.Frame {
	select {
	case frames := <-w.samples:
		return frames
	default:
		return nil
	}
}

func (p progress) describe(limit time.Duration) string {
	if p.ticks+p.microtasks < chainLength {
		return fmt.Sprintf("gonode: the loop has been blocked for %v by %s\n", limit, describeStep(&p.latest))
	}
	var counts []string
	if p.ticks > 0 {
		counts = append(counts, fmt.Sprint(p.ticks, " ticks"))
	}
	if p.microtasks > 0 {
		counts = append(counts, fmt.Sprint(p.microtasks, " microtasks"))
	}
	return fmt.Sprintf("gonode: the loop has been starved for %v by a chain of %s after %s\n    now in %s\n",
		limit, strings.Join(counts, " and "), describeStep(&p.callback), describeStep(&p.latest))
}

func describeStep(s *step) string {
	kind := s.kind()
	switch {
	case kind == "script":
		return "the main script"
	case kind == "callback":
		return "a callback"
	case s.site() == nil:
		return "the " + kind + " callback"
	}
	return fmt.Sprintf("the %s callback scheduled at %s", kind, s.site())
}

func (w *watchdog) format(frames []stack.Frame) string {
	var text strings.Builder
	for _, frame := range frames[:min(len(frames), maxFrames)] {
		name := printable(cmp.Or(frame.Function, "<anonymous>"))
		fmt.Fprintf(&text, "    at %s (%s:%d:%d)\n", name, shortPath(w.dir, frame.File), frame.Line, frame.Column)
	}
	return text.String()
}
