package uv

import (
	"time"

	"github.com/gonode/gonode/phases"
)

// Timer runs a callback in the timers phase, once or repeatedly.
type Timer struct {
	handle
	deadline phases.Timer
	callback func()
	repeat   time.Duration
}

// NewTimer returns a stopped Timer. One that is stopped needs no Close.
func (l *Loop) NewTimer(callback func()) *Timer {
	t := &Timer{handle: handle{loop: l, kind: timerKind}, callback: callback}
	t.deadline.Owner = (*timerExpirer)(t)
	return t
}

// Start arms the timer, or re-arms it, to fire timeout after Loop.Now and then,
// if repeat is positive, at that interval.
func (t *Timer) Start(timeout, repeat time.Duration) {
	if t.closing {
		return
	}
	t.repeat = repeat
	t.loop.scheduler.StartTimer(&t.deadline, timeout)
	t.setActive(true)
}

// Stop disarms the timer.
func (t *Timer) Stop() {
	t.loop.scheduler.StopTimer(&t.deadline)
	t.setActive(false)
}

// DueIn returns the time left until the timer fires: zero if it is due or stopped.
func (t *Timer) DueIn() time.Duration { return t.loop.scheduler.DueIn(&t.deadline) }

// Close stops the timer for good. done, if not nil, runs in the close phase.
func (t *Timer) Close(done func()) {
	t.Stop()
	t.beginClose(done)
}

// timerExpirer keeps Expire out of Timer's own methods.
type timerExpirer Timer

func (e *timerExpirer) Expire() {
	t := (*Timer)(e)
	if t.repeat > 0 {
		t.Start(t.repeat, t.repeat)
	} else {
		t.setActive(false)
	}
	t.callback()
}
