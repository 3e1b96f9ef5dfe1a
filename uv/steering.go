package uv

// This file serves a virtual clock, which steers a loop through Options.WrapPoll and HoldWork.

// Retainers counts what keeps the loop alive: timers, and all other handles and
// requests.
func (l *Loop) Retainers() (timers, others int) {
	for owner := range l.scheduler.Timers() {
		if t, ok := owner.(*timerExpirer); ok && !t.unreferenced {
			timers++
		}
	}
	return timers, l.scheduler.Retained() - timers
}

// HasPosts reports whether something posted will keep the next poll from sleeping.
func (l *Loop) HasPosts() bool { return len(l.scheduled) > 0 || l.inbox.filled.Load() }

// Sequenced reports whether a [Sequencer] has taken charge. The loop then takes no shortcut
// that changes the order of callbacks from libuv's, and neither should its users.
func (l *Loop) Sequenced() bool { return l.own != nil }

// Slow reports whether the work came from QueueSlowWork.
func (w *Work) Slow() bool { return w.job.Slow }

// Start hands the pool a piece of work that Options.HoldWork was given. The result
// is closed once the work is done and the next poll would deliver it.
func (w *Work) Start() <-chan struct{} {
	done := make(chan struct{})
	w.job.Task = signallingTask{(*workTask)(w), done}
	w.loop.pool.Submit(&w.job)
	return done
}

type signallingTask struct {
	work *workTask
	done chan struct{}
}

func (t signallingTask) Run() {
	t.work.Run()
	close(t.done)
}
