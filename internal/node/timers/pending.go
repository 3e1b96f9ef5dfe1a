package timers

import (
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// Referenced returns the saved context of each timer and immediate that keeps the
// loop alive.
func Referenced(r *jsbind.Realm) (contexts []*jsbind.Context) {
	for _, list := range schedulerOf(r).byExpiry.Items() {
		for t := list.timers.First(); t != nil; t = t.link.Next() {
			if !t.unref {
				contexts = append(contexts, t.context)
			}
		}
	}
	for _, i := range immediatesOf(r).waiting {
		if !i.destroyed && !i.unref {
			contexts = append(contexts, i.context)
		}
	}
	return contexts
}

// Deadlines returns in order the loop times, after from and up to until, at which
// timers fall due.
func Deadlines(r *jsbind.Realm, from, until time.Duration) (deadlines []time.Duration) {
	for _, list := range schedulerOf(r).byExpiry.Items() {
		for t := list.timers.First(); t != nil; t = t.link.Next() {
			due := time.Duration(t.start+list.delay) * time.Millisecond
			if due > until {
				break
			}
			if due > from {
				deadlines = append(deadlines, due)
			}
		}
	}
	slices.Sort(deadlines)
	return slices.Compact(deadlines)
}

// Arming is for a clock's BeforeTimer. It returns the delay of the timer that is about to start.
func Arming(r *jsbind.Realm) time.Duration {
	return time.Duration(schedulerOf(r).arming) * time.Millisecond
}

// DueAt returns the saved context of a timer that falls due at a loop time, or nil.
func DueAt(r *jsbind.Realm, due time.Duration) *jsbind.Context {
	for _, list := range schedulerOf(r).byExpiry.Items() {
		for t := list.timers.First(); t != nil; t = t.link.Next() {
			if t.start+list.delay == due.Milliseconds() {
				return t.context
			}
		}
	}
	return nil
}
