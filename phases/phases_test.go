package phases

import (
	"math"
	"slices"
	"testing"
	"time"
)

// fakeWorld is a clock that moves only when the poll phase sleeps.
type fakeWorld struct {
	now      time.Duration
	timeouts []time.Duration
	dispatch func()
}

func (w *fakeWorld) Now() time.Duration { return w.now }

func (w *fakeWorld) Wait(timeout time.Duration) {
	w.timeouts = append(w.timeouts, timeout)
	w.now += max(timeout, 0)
}

func (w *fakeWorld) Dispatch() {
	if w.dispatch != nil {
		w.dispatch()
	}
}

type expireFunc func()

func (f expireFunc) Expire() { f() }

func TestTraceFollowsThePhaseDiagram(t *testing.T) {
	var seen []Phase
	world := &fakeWorld{}
	s := New(world, world, func(_ uint64, phase Phase) { seen = append(seen, phase) })
	s.Retain()
	world.dispatch = func() {
		s.QueuePending(s.Release)
	}

	s.Run(RunDefault)
	want := []Phase{Timers, Pending, Idle, Prepare, Poll, Pending, Check, Close, Timers, Outside}
	if !slices.Equal(seen, want) {
		t.Fatalf("got %v, want %v", seen, want)
	}
}

func TestADeadLoopRunsNoTimers(t *testing.T) {
	world := &fakeWorld{}
	s := New(world, world, nil)
	s.StartTimer(&Timer{Owner: expireFunc(func() { t.Error("the timer ran") })}, 0)
	if s.Run(RunDefault) {
		t.Error("the loop is alive")
	}
}

func TestPollTimeout(t *testing.T) {
	nothing := func() {}
	startTimer := func(s *Scheduler) { s.StartTimer(&Timer{Owner: expireFunc(nothing)}, time.Second) }
	for name, test := range map[string]struct {
		mode  Mode
		setUp func(*Scheduler)
		want  time.Duration
	}{
		"nothing to do":    {RunOnce, func(*Scheduler) {}, Forever},
		"timer":            {RunOnce, startTimer, time.Second},
		"no wait":          {RunNoWait, startTimer, 0},
		"idle hook":        {RunOnce, func(s *Scheduler) { s.StartHook(&Hook{Callback: nothing}, Idle) }, 0},
		"check hook":       {RunOnce, func(s *Scheduler) { s.StartHook(&Hook{Callback: nothing}, Check) }, Forever},
		"pending callback": {RunOnce, func(s *Scheduler) { s.QueuePending(nothing) }, 0},
		"close callback":   {RunOnce, func(s *Scheduler) { s.QueueClose(nothing) }, 0},
		"stopped":          {RunOnce, func(s *Scheduler) { s.StartHook(&Hook{Callback: s.Stop}, Prepare) }, 0},
		"died in the turn": {RunOnce, func(s *Scheduler) { s.StartHook(&Hook{Callback: s.Release}, Prepare) }, 0},
	} {
		world := &fakeWorld{}
		s := New(world, world, nil)
		s.Retain()
		test.setUp(s)
		s.Run(test.mode)
		if !slices.Equal(world.timeouts, []time.Duration{test.want}) {
			t.Errorf("%s: waited %v, want %v", name, world.timeouts, test.want)
		}
	}
}

func TestAChainOfPendingCallbacksCannotStarveTheTurn(t *testing.T) {
	world := &fakeWorld{}
	s := New(world, world, nil)
	runs := 0
	var again func()
	again = func() {
		runs++
		s.QueuePending(again)
	}
	s.QueuePending(again)

	s.Run(RunOnce)
	if runs != 1+maxPendingPasses {
		t.Fatalf("ran %d times", runs)
	}
}

func TestAHugeTimeoutDoesNotWrapAround(t *testing.T) {
	world := &fakeWorld{now: time.Hour}
	s := New(world, world, nil)
	s.Retain()
	s.StartTimer(&Timer{Owner: expireFunc(func() { t.Error("the timer ran") })}, math.MaxInt64)
	s.Run(RunNoWait)
}
