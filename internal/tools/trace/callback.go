package trace

import (
	"slices"
	"time"
)

const (
	keptSlowest = 20
	// maxStacks is how many different stacks are told apart in one callback.
	maxStacks = 100
)

// A callback is one from the loop with its ticks and microtasks: all that runs before the
// loop has control again.
type callback struct {
	first, longest *step
	steps          int
	duration       time.Duration

	samples   []sample
	sampledAt time.Duration

	// These keep its surroundings, if it is among the slowest. Any may be nil.
	atStart, atLongest, atEnd [2]*chunk
	after                     *chunk
}

func (c *callback) keeps(kept *chunk) bool {
	return c.after == kept || slices.Contains(c.atStart[:], kept) || slices.Contains(c.atLongest[:], kept) || slices.Contains(c.atEnd[:], kept)
}

// A sample is a stack, innermost first, and the time that was seen to pass in it.
type sample struct {
	stack []*site
	time  time.Duration
}

// addSample charges a stack with all the time since the last, which may have been one native call.
func (c *callback) addSample(stack []*site, now time.Duration) {
	since := c.sampledAt
	if c.longest != nil && c.longest.duration() >= leastSampled {
		since = max(since, c.longest.end) // That step ran no script after the sample was asked for.
	}
	added := sample{stack, now - since}
	c.sampledAt = now
	if len(stack) == 0 || added.time < leastSampled {
		return
	}
	least := 0
	for i := range c.samples {
		if slices.EqualFunc(c.samples[i].stack, stack, isSameLine) {
			c.samples[i].time += added.time
			return
		}
		if c.samples[i].time < c.samples[least].time {
			least = i
		}
	}
	if len(c.samples) < maxStacks {
		c.samples = append(c.samples, added)
	} else {
		c.samples[least] = added
	}
}

func isSameLine(a, b *site) bool {
	return a.line == b.line && a.file == b.file && a.function == b.function
}
