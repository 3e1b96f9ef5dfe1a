package virtualtime

import (
	"slices"
	"time"

	"github.com/gonode/gonode/phases"
)

const (
	// patience is how long the loop stands still for one piece of work. After that the
	// work may be waiting for the script, as a read of a FIFO does, so time flows.
	patience = 2 * time.Second
	// flowGrain is the least real time that the clock follows, so that a quick exchange
	// on loopback takes none.
	flowGrain = 10 * time.Millisecond
)

// Wait implements phases.Poller.
func (c *Clock) Wait(timeout time.Duration) {
	loop := c.realm.Loop
	c.armedIn, c.crossed = -1, false
	survey := c.surveySockets()
	if loop.HasPosts() || survey.Ready > 0 {
		timeout = 0
	}
	first, completed := c.completeWork(timeout)
	if completed {
		timeout = 0
	}
	if c.sockets.steered() {
		c.placeWork(first, completed)
	}
	c.polls++

	timers, others := loop.Retainers()
	waitsForOthers := others > c.Standing+len(c.held)+survey.Retainers
	onlySockets := survey.Retainers > 0 && others == survey.Retainers && timers == 0
	if c.sockets.steered() && c.sockets.stuck(onlySockets, completed, timeout) {
		c.endStuckRun()
		return
	}
	switch {
	case c.sockets.busy():
		c.now += socketStep
	case timeout == 0:
		c.now += step
	case c.Paused != nil && c.Paused():
		c.flowingSince = time.Time{}
		c.poller.Wait(phases.Forever)
		return
	case timeout == phases.Forever || waitsForOthers || timers+len(c.held)+survey.Retainers == 0:
		c.flow(timeout)
		return
	default:
		c.flowingSince = time.Time{}
		c.jumpTo(c.now + timeout)
	}
	c.poller.Wait(0)
}

// flow polls in real time, because something is awaited that the clock does not control.
func (c *Clock) flow(timeout time.Duration) {
	if c.flowingSince.IsZero() {
		c.flowingSince = time.Now()
	}
	if c.chooser != nil {
		c.chooser.Uncontrolled()
	}
	began := time.Now()
	c.poller.Wait(timeout)

	passed := time.Since(c.flowingSince)
	switch {
	case timeout > 0 && time.Since(began) >= timeout:
		c.now += timeout
	case passed >= flowGrain:
		c.now += passed
	default:
		c.now += step
		return
	}
	c.flowingSince = time.Now()
}

// Dispatch implements phases.Poller.
func (c *Clock) Dispatch() {
	if c.sockets.steered() {
		c.sockets.Dispatch(c.sockets.workPlace)
		return
	}
	c.poller.Dispatch()
}

// completeWork does the pool work that this poll will deliver, one piece at a time,
// and returns the first, if there was any.
func (c *Clock) completeWork(timeout time.Duration) (first heldWork, completed bool) {
	for len(c.held) > 0 {
		next, chosen := c.chooseWork(completed, timeout)
		if !chosen {
			break
		}
		work := c.held[next]
		if next == 0 {
			c.held[0], c.held = heldWork{}, c.held[1:]
		} else {
			c.held = slices.Delete(c.held, next, next+1)
		}
		select {
		case <-work.Start():
		case <-time.After(patience):
		}
		if !completed {
			first, completed = work, true
		}
	}
	return first, completed
}
