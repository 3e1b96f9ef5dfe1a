// Package virtualtime owns a clock that jumps instead of sleeping, and with it the
// two things that timing decides in a Node program: when a timer is due, and the
// order and turn in which pool work completes. By default it decides the same way
// on every run. Given a Chooser, it offers each decision that Node could make
// either way, and can take charge of the connections whose two ends are in the loop.
package virtualtime

import (
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/uv"
)

// step is how far the clock moves for each reading and each turn, so that a program
// which spins until some time gets there.
const step = time.Microsecond

// A Clock drives one loop. Its methods are for that loop's goroutine, unless they
// say otherwise.
type Clock struct {
	// Standing is the number of holds on the loop that wait for nothing in particular,
	// and so do not stop the clock from jumping.
	Standing int
	// Paused, if set, says when time must stand still.
	Paused func() bool

	realm   *jsbind.Realm
	poller  phases.Poller
	epoch   time.Time
	now     time.Duration
	skipped atomic.Int64

	// held is the work that has not started, oldest first.
	held  []heldWork
	polls uint64
	// flowingSince is the real time that the clock last caught up with, or zero.
	flowingSince time.Time

	chooser Chooser
	// sockets is nil unless the chooser steers them.
	sockets *sockets
	// armedIn is the millisecond in which a timer was last armed in this turn, or -1.
	armedIn time.Duration
	crossed bool
}

// New returns a Clock that reads epoch. The chooser may be nil.
func New(epoch time.Time, chooser Chooser) *Clock {
	return &Clock{epoch: epoch, chooser: chooser, armedIn: -1}
}

// Drive makes options those of a loop that c drives. It keeps any Trace.
func (c *Clock) Drive(options *uv.Options) {
	options.Clock = c
	options.HoldWork = c.hold
	options.WrapPoll = func(inner phases.Poller) phases.Poller {
		c.poller = inner
		return c
	}
	trace := options.Trace
	options.Trace = func(turn uint64, phase phases.Phase) {
		if phase == phases.Timers && c.chooser != nil {
			c.chooseDueTimers()
		}
		if trace != nil {
			trace(turn, phase)
		}
	}
}

// Attach makes the clocks of that loop's realm follow c.
func (c *Clock) Attach(r *jsbind.Realm) {
	c.realm = r
	r.SetClock(c)
	if c.chooser != nil && c.chooser.SteersSockets() {
		c.sockets = newSockets(r)
	}
}

// Now implements phases.Clock. The loop's own readings take no time.
func (c *Clock) Now() time.Duration { return c.now }

// Read implements jsbind.Clock.
func (c *Clock) Read() time.Time {
	c.now += step
	return c.epoch.Add(c.now)
}

// Skipped returns how much time the clock has jumped over. Any goroutine may call it.
func (c *Clock) Skipped() time.Duration { return time.Duration(c.skipped.Load()) }

func (c *Clock) jumpTo(moment time.Duration) {
	if moment > c.now {
		c.skipped.Add(int64(moment - c.now))
		c.now = moment
	}
}
