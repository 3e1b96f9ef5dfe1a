package gonode

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/gonode/gonode/internal/tools/explore"
	"github.com/gonode/gonode/internal/tools/trace"
	"github.com/gonode/gonode/internal/tools/virtualtime"
	"github.com/gonode/gonode/internal/web/browser"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// LoopConfig chooses a runtime's event loop and clock, and the tools that watch it.
// The zero value is Node's loop in real time, unwatched. None of it reaches Workers.
type LoopConfig struct {
	// Browser runs the HTML Standard's event loop in place of Node's.
	Browser bool
	// VirtualTime makes the clock jump whenever only timers remain. Between calls it stands
	// still, until [Runtime.Advance].
	VirtualTime bool
	// Replay is the token of an [Outcome]. It makes the run take that order, in virtual time.
	Replay string

	// TracePhases receives a line for each callback, tick and microtask as it starts,
	// with the escape sequences of a terminal if TraceColor is set.
	TracePhases io.Writer
	TraceColor  bool
	// TraceJSON receives Chrome trace events, and TraceHTML a page. Both are complete
	// when Run or Close returns.
	TraceJSON, TraceHTML io.Writer

	// WarnBlocked, if positive, reports each callback that holds the loop for so long.
	WarnBlocked time.Duration
	// WhyAlive enables [Runtime.WhyAlive]. A Command also reports on SIGUSR2 and SIGINT.
	WhyAlive bool
	// Report receives those reports, on a goroutine of its own.
	Report func(text string)
}

// loopTools are what a LoopConfig has asked for. Any of them may be nil.
type loopTools struct {
	config   LoopConfig
	clock    *virtualtime.Clock
	schedule *explore.Schedule
	tracer   *trace.Tracer
}

func (c LoopConfig) writesFiles() bool { return c.TraceJSON != nil || c.TraceHTML != nil }

func (c LoopConfig) tools() (t *loopTools, options uv.Options, err error) {
	t = &loopTools{config: c}
	switch {
	case c.WarnBlocked > 0 && c.Report == nil:
		return nil, options, errors.New("gonode: Loop.WarnBlocked needs Loop.Report")
	case c.Replay != "" && c.Browser:
		return nil, options, errors.New("gonode: only Node's loop can be explored or replayed")
	case c.Replay != "":
		t.schedule, err = explore.NewSchedule(c.Replay)
		if err != nil {
			return nil, options, fmt.Errorf("gonode: %w", err)
		}
		// Every run of the day starts at the same time, so that printing it changes nothing.
		t.clock = virtualtime.New(time.Now().Truncate(24*time.Hour), t.schedule)
	case c.VirtualTime:
		t.clock = virtualtime.New(time.Now().Truncate(time.Second), nil)
	}

	if t.clock != nil {
		t.clock.Drive(&options)
	}
	return t, options, nil
}

// attach connects the tools to a runtime that has not started.
func (t *loopTools) attach(rt *Runtime) {
	r := rt.realm
	if t.config.Browser {
		rt.thread.Prepare = browser.Install
	}
	if t.clock != nil {
		t.clock.Attach(r)
		release := rt.release
		t.clock.Standing = 1
		t.clock.Paused = func() bool { return t.clock.Standing > 0 && rt.calls == 0 }
		rt.release = func() {
			t.clock.Standing = 0
			release()
		}
	}
	if t.schedule != nil {
		r.VM.SetRandSource(rand.New(rand.NewPCG(1, 1)).Float64)
	}
	// A replay's tracer has no output. It knows the lines that choices are described by.
	if c := t.config; c.TracePhases != nil || c.writesFiles() || c.WarnBlocked > 0 || c.WhyAlive || t.schedule != nil {
		t.tracer = trace.Attach(r, t.traceOptions())
		t.tracer.CloseAtEnd()
		t.handleSignals(r.Host)
	}
}

func (t *loopTools) traceOptions() trace.Options {
	c := t.config
	options := trace.Options{
		Text: c.TracePhases, Color: c.TraceColor, JSON: c.TraceJSON, HTML: c.TraceHTML,
		Blocked: c.Report, BlockedAfter: c.WarnBlocked, WhyAlive: c.WhyAlive, Browser: c.Browser,
	}
	if t.clock != nil {
		options.Skipped = t.clock.Skipped
	}
	return options
}

// nameScript gives a trace page its heading.
func (t *loopTools) nameScript(name string) {
	if t.tracer != nil {
		t.tracer.SetScript(name)
	}
}

func (t *loopTools) handleSignals(host *jsbind.Host) {
	switch {
	case host.OwnsProcess() && t.config.WhyAlive:
		t.tracer.HandleSignals(t.config.Report)
	case host.OwnsProcess() && t.config.writesFiles():
		t.tracer.HandleSignals(nil)
	}
}

// finish completes the traces of a runtime that is over, and reports what went wrong
// with them or with a replay.
func (t *loopTools) finish() error {
	if t.tracer != nil {
		if err := t.tracer.Close(); err != nil {
			return fmt.Errorf("gonode: writing the trace: %w", err)
		}
	}
	if t.schedule != nil {
		if err := t.schedule.Err(); err != nil {
			return fmt.Errorf("gonode: %w", err)
		}
	}
	return nil
}

// WhyAlive lists the timers, handles and work that keep a running script's loop alive,
// with the lines that started them. It needs Config.Loop.WhyAlive.
func (rt *Runtime) WhyAlive(ctx context.Context) (string, error) {
	switch {
	case !rt.tools.config.WhyAlive:
		return "", errors.New("gonode: WhyAlive needs Config.Loop.WhyAlive")
	case rt.onLoop():
		return "", ErrDeadlock
	}
	return rt.tools.tracer.WhyAlive(ctx)
}

// Advance moves virtual time on, and runs the timers that fall due. It needs
// Config.Loop.VirtualTime.
func (rt *Runtime) Advance(ctx context.Context, by time.Duration) error {
	if rt.tools.clock == nil {
		return errors.New("gonode: Advance needs Config.Loop.VirtualTime")
	}
	return rt.call(ctx, nil, nil, func([]jsbind.Value) jsbind.Value {
		r := rt.realm
		reached := r.NewDeferred()
		var timer *uv.Timer
		timer = r.Loop.NewTimer(func() {
			// The close phase comes after the other timers of this moment.
			timer.Close(func() { r.Enter(nil, func() { reached.Resolve(nil) }) })
		})
		timer.Start(by, 0)
		return reached.Promise
	})
}
