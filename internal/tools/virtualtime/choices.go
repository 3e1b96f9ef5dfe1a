package virtualtime

import (
	"fmt"
	"time"

	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Chooser makes the decisions that timing would.
type Chooser interface {
	// Choose picks one of count alternatives. The first is that of a fast machine.
	// Choices with the same situation are much alike.
	Choose(situation string, count int, describe func(alternative int) string) int
	// Uncontrolled is told that the loop waits for something, such as a child process,
	// whose timing is not offered as a choice.
	Uncontrolled()

	// SteersSockets says whether the clock is to take charge of the loop's connections to
	// itself. If so, MetSockets is told when it does, and Stuck if they keep the loop
	// waiting for ever.
	SteersSockets() bool
	MetSockets()
	Stuck()
}

// On a machine that may pause for any length of time, any timer could beat anything.
// These bounds keep to the races that an ordinary machine shows.
const (
	// maxStall is how long the loop may be held up on its way to the timers phase.
	maxStall = 4 * time.Millisecond
	// maxLatency is how long pool work, or an exchange between two sockets, may take.
	maxLatency = 25 * time.Millisecond
	// longTimeout is the delay beyond which, among sockets, a millisecond makes no difference.
	longTimeout = 500 * time.Millisecond
	// poolSize is the number of Node's threads, which start work in order.
	poolSize = 4
)

func (c *Clock) when() string {
	if turn := c.realm.Loop.Turns(); turn > 0 {
		return fmt.Sprint("in turn ", turn)
	}
	return "before the first turn"
}

// situation adds to the subject of a choice whether nothing, one thing or several of each sort
// are under way. In a long run of requests, that sets apart the few which overlap.
func (c *Clock) situation(subject string) string {
	const several = 2
	ready := 0
	if c.sockets.steered() {
		ready = c.sockets.survey.Ready
	}
	soon := len(timers.Deadlines(c.realm, c.now, c.now+maxLatency))
	return fmt.Sprintf("%s; timers %d, work %d, sockets %d", subject, min(soon, several), min(len(c.held), several), min(ready, several))
}

// chooseDueTimers decides how many of the timers that are nearly due already are.
func (c *Clock) chooseDueTimers() {
	stall := maxStall
	if c.sockets.busy() {
		stall = maxLatency
	}
	deadlines := timers.Deadlines(c.realm, c.now, c.now+stall)
	if len(deadlines) == 0 {
		return
	}
	wait := (deadlines[0] - c.now).Round(time.Millisecond)
	subject := fmt.Sprint(originOf(timers.DueAt(c.realm, deadlines[0])), " in ", wait)
	chosen := c.chooser.Choose(c.situation(subject), 1+len(deadlines), func(alternative int) string {
		due := deadlines[max(alternative-1, 0)]
		timer := named("the timer", timers.DueAt(c.realm, due))
		if alternative == 0 {
			return fmt.Sprintf("%s, %s is not yet due", c.when(), timer)
		}
		return fmt.Sprintf("%s, %s is already due", c.when(), timer)
	})
	if chosen > 0 {
		c.jumpTo(deadlines[chosen-1])
		c.realm.Loop.UpdateTime()
	}
}

// BeforeTimer implements jsbind.Clock. Timers count whole milliseconds, and a new one
// may begin between the arming of two. That is offered once in a turn.
func (c *Clock) BeforeTimer() {
	if c.chooser == nil {
		return
	}
	if c.armedIn == c.now.Truncate(time.Millisecond) && !c.crossed && c.crossingMatters() {
		c.crossed = c.chooser.Choose("", 2, func(alternative int) string {
			timer := named("the timer", c.realm.Capture("timer"))
			moment := [...]string{"in the same millisecond as", "a millisecond after"}[alternative]
			return fmt.Sprintf("%s, %s is armed %s the one before it", c.when(), timer, moment)
		}) == 1
		if c.crossed {
			c.jumpTo(c.armedIn + time.Millisecond)
		}
	}
	c.armedIn = c.now.Truncate(time.Millisecond)
}

// crossingMatters leaves out the long timeouts that each request and connection arms. Every one
// of those would double the orders.
func (c *Clock) crossingMatters() bool {
	if !c.sockets.steered() {
		return true
	}
	return timers.Arming(c.realm) <= longTimeout && len(timers.Deadlines(c.realm, c.now, c.now+longTimeout)) > 0
}

// chooseWork decides which held work completes next in this poll, if any does.
func (c *Clock) chooseWork(afterOther bool, timeout time.Duration) (index int, chosen bool) {
	if c.chooser == nil {
		return 0, true
	}
	if c.sockets.steered() {
		return c.chooseWorkAmongSockets(afterOther, timeout)
	}
	running := min(len(c.held), poolSize)
	alternatives := running
	// A poll that would sleep for long ends only because some work completes.
	if afterOther || timeout >= 0 && timeout <= maxLatency {
		alternatives++
	}
	if alternatives == 1 {
		return 0, true
	}
	index = c.chooser.Choose(c.situation(c.held[0].origin), alternatives, func(alternative int) string {
		if alternative == running {
			return fmt.Sprintf("%s, %s has not completed yet", c.when(), c.held[0].name())
		}
		return fmt.Sprintf("%s, %s completes next", c.when(), c.held[alternative].name())
	})
	return index, index < running
}

// heldWork is work that the pool has not been given yet.
type heldWork struct {
	*uv.Work
	origin string
	// queuedIn is the number of polls that came before it.
	queuedIn uint64
	// lateUntil and lateSince are a time and a turn, for work that was chosen to be late.
	lateUntil time.Duration
	lateSince uint64
}

func (w heldWork) name() string {
	if w.Slow() {
		return from("the look-up", w.origin)
	}
	return from("the I/O", w.origin)
}

func (c *Clock) hold(work *uv.Work) {
	held := heldWork{Work: work, queuedIn: c.polls}
	if c.chooser != nil {
		held.origin = originOf(c.realm.Context())
	}
	if c.sockets.steered() {
		c.sockets.NoteWork()
	}
	c.held = append(c.held, held)
}

// originOf returns the line that scheduled some work, if an observer knows it.
func originOf(saved *jsbind.Context) string {
	if cause, known := saved.Cause().(interface{ Origin() string }); known {
		return cause.Origin()
	}
	return ""
}

func named(noun string, saved *jsbind.Context) string { return from(noun, originOf(saved)) }

func from(noun, origin string) string {
	if origin == "" {
		return noun
	}
	return noun + " from " + origin
}
