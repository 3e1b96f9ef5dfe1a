package browser

import (
	"math"
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// Timers nested more deeply than maxNesting wait for at least clampedDelay.
const (
	maxNesting   = 5
	clampedDelay = 4 * time.Millisecond
)

type timers struct {
	byID   map[int]*task
	lastID int
	// nesting is the level of the timer that is running, or 0.
	nesting int
}

// long converts a value as Web IDL does for its type of that name.
func long(v jsbind.Value) int {
	wrapped := math.Mod(v.ToFloat(), 1<<32)
	if math.IsNaN(wrapped) {
		return 0
	}
	return int(int32(int64(wrapped)))
}

func (l *loop) setTimer(c jsbind.Call, repeats bool) jsbind.Value {
	r, state := l.realm, &l.timers
	args := slices.Clone(jsbind.Rest(c, 2))
	handler, isFunction := jsbind.AsFunc(c.Argument(0))
	if !isFunction {
		handler, _ = jsbind.AsFunc(r.Intrinsic("eval"))
		args = []jsbind.Value{r.ToString(c.Argument(0))}
	}
	delay := time.Duration(max(long(c.Argument(1)), 0)) * time.Millisecond

	state.lastID++
	id, level := state.lastID, state.nesting
	t := &task{context: r.Capture("timer"), priority: normalPriority}
	arm := func() {
		if level > maxNesting {
			delay = max(delay, clampedDelay)
		}
		level++
		l.queue(t, delay)
	}
	t.run = func() {
		state.nesting = level
		// Like Chromium, count an interval from the start of its callback.
		if repeats {
			arm()
		} else {
			delete(state.byID, id)
		}
		handler.Call(r.VM.GlobalObject(), args...)
	}

	if state.byID == nil {
		state.byID = map[int]*task{}
	}
	state.byID[id] = t
	arm()
	return r.Int(id)
}

func (l *loop) clearTimer(c jsbind.Call) jsbind.Value {
	id := long(c.Argument(0))
	l.cancel(l.timers.byID[id])
	delete(l.timers.byID, id)
	return jsbind.Undefined
}
