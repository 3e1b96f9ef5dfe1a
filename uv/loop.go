// Package uv is an event loop for Go with libuv's model and callback order. It
// owns the Loop, its handles (long-lived sources of events, such as a Timer or a
// TCP connection) and its requests (one-off operations, such as a write).
//
// A Loop and its handles belong to one goroutine at a time, the one that calls
// Run, and every callback runs there. Only Loop.Post and Async.Send may be called
// from others. A callback never runs inside the call that registered it.
//
// Run goes on while a request is in flight, or a handle is both active and
// referenced. Handles start out referenced.
package uv

import (
	"runtime"
	"time"

	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/poller"
	"github.com/gonode/gonode/threadpool"
)

// RunMode says how long Run goes on.
type RunMode = phases.Mode

const (
	// RunDefault turns until nothing keeps the loop alive, or Stop is called.
	RunDefault = phases.RunDefault
	// RunOnce makes one turn, sleeping in it if nothing is ready.
	RunOnce = phases.RunOnce
	// RunNoWait makes one turn and does not sleep.
	RunNoWait = phases.RunNoWait
)

// Options configures a Loop. The zero value gives an ordinary one.
type Options struct {
	// Clock drives timers. The default is the monotonic time since NewLoop.
	Clock phases.Clock
	// Pool runs blocking work. The default is threadpool.Shared.
	Pool *threadpool.Pool
	// Descriptors limits those that handles hold. One more fails with EMFILE.
	Descriptors *Quota
	// Trace, if set, is told of each phase as it begins.
	Trace phases.Trace
	// WrapPoll, if set, is given the loop's poll phase and returns the one to
	// use. A virtual clock, for one, jumps ahead instead of letting it sleep.
	WrapPoll func(phases.Poller) phases.Poller
	// HoldWork, if set, receives work in place of the pool, and decides when to
	// call its Start.
	HoldWork func(*Work)
}

// Loop is an event loop.
type Loop struct {
	scheduler *phases.Scheduler
	poller    *poller.Poller
	pool      *threadpool.Pool
	queue     threadpool.Queue
	inbox     inbox
	monitor   Monitor
	holdWork  func(*Work)
	// own is nil until a Sequencer takes charge.
	own *ownSockets

	watchers watcherTable
	signals  map[*Signal]struct{}
	notifier *fileNotifier
	releases []func()
	// ready and arrived are what the poll phase has gathered and not yet run.
	ready   []poller.Event
	arrived batch
	// scheduled holds the calls of PostInTurn. It swaps with its spare each turn.
	scheduled, spareScheduled []scheduledPost
	// readBuffer is lent to every read callback in turn.
	readBuffer []byte

	activeHandles int
	latestOwned   *handle
	keepers       [keeperKinds]int

	working   int
	holds     int
	submitted bool
	singleCPU bool
	idleTime  time.Duration
	closed    bool
}

type monotonicClock struct{ origin time.Time }

func (c monotonicClock) Now() time.Duration { return time.Since(c.origin) }

// NewLoop creates a Loop. Close releases it.
func NewLoop(options Options) (*Loop, error) {
	kernel, err := poller.New()
	if err != nil {
		return nil, err
	}
	l := &Loop{poller: kernel, pool: options.Pool, holdWork: options.HoldWork, singleCPU: runtime.GOMAXPROCS(0) == 1}
	l.watchers.quota = options.Descriptors

	if options.Clock == nil {
		options.Clock = monotonicClock{origin: time.Now()}
	}
	var poll phases.Poller = (*pollPhase)(l)
	if options.WrapPoll != nil {
		poll = options.WrapPoll(poll)
	}
	l.scheduler = phases.New(options.Clock, poll, options.Trace)
	return l, nil
}

// Run turns the loop and reports whether it is still alive. It must not be
// called from one of the loop's own callbacks.
func (l *Loop) Run(mode RunMode) bool {
	return l.scheduler.Run(mode)
}

// Stop makes Run return at the end of the current turn, which will not sleep.
func (l *Loop) Stop() { l.scheduler.Stop() }

// Alive reports whether Run has anything to wait for.
func (l *Loop) Alive() bool { return l.scheduler.Alive() }

// Now returns the loop's time, from which timers count. It is read from the
// clock around the poll phase and before timers, and stands still in between.
func (l *Loop) Now() time.Duration { return l.scheduler.Now() }

// UpdateTime brings Now up to date.
func (l *Loop) UpdateTime() { l.scheduler.UpdateTime() }

// IdleTime returns the total time spent waiting for events.
func (l *Loop) IdleTime() time.Duration { return l.idleTime }

// ActiveHandles returns the number of handles that are waiting for events.
func (l *Loop) ActiveHandles() int { return l.activeHandles }

// Phase returns the phase in progress.
func (l *Loop) Phase() phases.Phase { return l.scheduler.Phase() }

// Turns returns the number of turns begun.
func (l *Loop) Turns() uint64 { return l.scheduler.Turns() }

// Defer runs callback in the next pending pass. It is how an operation that
// finished at once reports so without calling back from inside its caller.
func (l *Loop) Defer(callback func()) { l.scheduler.QueuePending(callback) }

// Hold keeps the loop alive, as a request in flight does, until release is
// called on the loop's goroutine. Calling release again does nothing.
func (l *Loop) Hold() (release func()) {
	l.scheduler.Retain()
	l.holds++
	released := false
	l.noteKeeper(&released, holdKind, true)
	return func() {
		if !released {
			released = true
			l.holds--
			l.noteKeeper(&released, holdKind, false)
			l.scheduler.Release()
		}
	}
}

// OnClose makes Close call release, for a resource that should not outlive the loop.
func (l *Loop) OnClose(release func()) { l.releases = append(l.releases, release) }

// Close ends the loop for good, releasing the descriptors and signal
// subscriptions of every handle that is still open. No callback runs after it, even
// in the rest of a turn. Work that has not started never will.
func (l *Loop) Close() error {
	if l.closed {
		return nil
	}
	l.closed = true
	l.inbox.close()

	for _, w := range l.watchers.byFD {
		if w != nil {
			w.owner.Close(nil)
		}
	}
	for signal := range l.signals {
		signal.Close(nil)
	}
	for _, release := range l.releases {
		release()
	}
	l.scheduler.Abandon()
	return l.poller.Close()
}

func (l *Loop) finishSoon(done func(error), err error) {
	if done != nil {
		l.Defer(func() { done(err) })
	}
}
