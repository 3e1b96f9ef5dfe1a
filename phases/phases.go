// Package phases owns the order of an event loop's turn, as libuv defines it:
// the queues of timers and callbacks, when the loop is alive, and how long it
// may sleep. It makes no system calls. The clock and the poll step are supplied
// by the caller, so a test or a tool can replace either.
//
// Nothing here is safe for concurrent use.
package phases

import (
	"time"

	"github.com/gonode/gonode/internal/lib/linked"
)

// Phase names one step of a turn.
type Phase uint8

// The phases, in the order in which a turn first reaches them.
const (
	Outside Phase = iota // no turn is in progress
	Pending
	Idle
	Prepare
	Poll
	Check
	Close
	Timers
)

func (p Phase) String() string {
	return [...]string{"outside", "pending", "idle", "prepare", "poll", "check", "close", "timers"}[p]
}

// Mode says how long Run goes on.
type Mode uint8

const (
	// RunDefault turns until nothing keeps the loop alive, or Stop is called.
	RunDefault Mode = iota
	// RunOnce makes one turn, sleeping in it if nothing is ready.
	RunOnce
	// RunNoWait makes one turn and does not sleep.
	RunNoWait
)

// Forever is the poll timeout when no timer is running.
const Forever time.Duration = -1

// maxPendingPasses bounds the pending callbacks run after poll, so that a chain
// of writes that complete at once cannot starve the other phases.
const maxPendingPasses = 8

// Clock tells the time since some fixed moment. It must never go backwards.
type Clock interface {
	Now() time.Duration
}

// Poller is the poll phase. The loop's time is updated between its two steps.
type Poller interface {
	// Wait gathers events, blocking for at most timeout if there are none.
	Wait(timeout time.Duration)
	// Dispatch runs the callbacks of the events that Wait gathered.
	Dispatch()
}

// Trace is called on entering each phase, and with Outside when Run returns.
// Turns count from 1; the timers pass that precedes the first has turn 0.
type Trace func(turn uint64, phase Phase)

// Scheduler decides what runs when.
type Scheduler struct {
	clock  Clock
	poller Poller
	trace  Trace

	now       time.Duration
	turns     uint64
	phase     Phase
	retained  int
	stopping  bool
	abandoned bool

	timers               timerHeap
	idle, prepare, check linked.List[Hook]
	// nextHook is the one that the pass in progress will run next.
	nextHook         *Hook
	pending, closing callbackQueue
}

// New returns a Scheduler with nothing to do. trace may be nil.
func New(clock Clock, poller Poller, trace Trace) *Scheduler {
	return &Scheduler{clock: clock, poller: poller, trace: trace, now: clock.Now()}
}

// Run turns the loop, and reports whether it is still alive. It must not be
// called from one of its own callbacks.
func (s *Scheduler) Run(mode Mode) bool {
	s.UpdateTime()
	alive := s.Alive()
	if mode == RunDefault && alive && !s.stopping {
		s.runTimers()
	}

	for alive && !s.stopping {
		s.turn(mode)
		alive = s.Alive()
		if mode != RunDefault {
			break
		}
	}

	s.stopping = false
	s.enter(Outside)
	return alive && !s.abandoned
}

func (s *Scheduler) turn(mode Mode) {
	s.turns++
	// A single turn that starts with work to do has made its progress.
	maySleep := mode == RunDefault || mode == RunOnce && s.pending.empty() && s.idle.Len() == 0

	s.runPending()
	s.runHooks(Idle, &s.idle)
	s.runHooks(Prepare, &s.prepare)
	s.runPoll(maySleep)
	for pass := 0; pass < maxPendingPasses && !s.pending.empty(); pass++ {
		s.runPending()
	}
	s.runHooks(Check, &s.check)
	s.runClosing()
	s.UpdateTime()
	s.runTimers()
}

func (s *Scheduler) runPoll(maySleep bool) {
	s.enter(Poll)
	var timeout time.Duration
	if maySleep {
		timeout = s.pollTimeout()
	}
	s.poller.Wait(timeout)
	s.UpdateTime()
	s.poller.Dispatch()
}

// pollTimeout is how long the loop can sleep without delaying anything.
func (s *Scheduler) pollTimeout() time.Duration {
	if s.stopping || s.retained == 0 || s.idle.Len() > 0 || !s.pending.empty() || !s.closing.empty() {
		return 0
	}
	if len(s.timers.entries) == 0 {
		return Forever
	}
	// Callbacks may have run for a long while since the time was cached.
	s.UpdateTime()
	return max(s.timers.entries[0].due-s.now, 0)
}

func (s *Scheduler) enter(phase Phase) {
	s.phase = phase
	if s.trace != nil {
		s.trace(s.turns, phase)
	}
}

// Stop makes Run return at the end of the current turn, which will not sleep.
func (s *Scheduler) Stop() { s.stopping = true }

// Abandon is Stop for good: no timer, hook or queued callback runs after it.
func (s *Scheduler) Abandon() { s.stopping, s.abandoned = true, true }

// Retain keeps the loop alive until a matching Release. Timers and hooks do not
// do so by themselves.
func (s *Scheduler) Retain() { s.retained++ }

// Release undoes one Retain.
func (s *Scheduler) Release() { s.retained-- }

// Retained returns the number of Retain calls not yet released.
func (s *Scheduler) Retained() int { return s.retained }

// Alive reports whether the loop is retained or has callbacks queued.
func (s *Scheduler) Alive() bool {
	return !s.abandoned && (s.retained > 0 || !s.pending.empty() || !s.closing.empty())
}

// Now returns the loop's time, which stands still between calls of UpdateTime.
func (s *Scheduler) Now() time.Duration { return s.now }

// UpdateTime reads the clock.
func (s *Scheduler) UpdateTime() { s.now = s.clock.Now() }

// Phase returns the phase in progress.
func (s *Scheduler) Phase() Phase { return s.phase }

// Turns returns the number of turns begun.
func (s *Scheduler) Turns() uint64 { return s.turns }
