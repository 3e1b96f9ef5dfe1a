package uv

import "github.com/gonode/gonode/phases"

// Idle runs a callback early in every turn, and keeps the loop from sleeping.
type Idle struct{ hook }

// Prepare runs a callback in every turn, just before the poll phase.
type Prepare struct{ hook }

// Check runs a callback in every turn, just after the poll phase.
type Check struct{ hook }

// NewIdle returns a stopped Idle.
func (l *Loop) NewIdle(callback func()) *Idle {
	return &Idle{l.newHook(phases.Idle, callback)}
}

// NewPrepare returns a stopped Prepare.
func (l *Loop) NewPrepare(callback func()) *Prepare {
	return &Prepare{l.newHook(phases.Prepare, callback)}
}

// NewCheck returns a stopped Check.
func (l *Loop) NewCheck(callback func()) *Check {
	return &Check{l.newHook(phases.Check, callback)}
}

type hook struct {
	handle
	phase phases.Phase
	entry phases.Hook
}

func (l *Loop) newHook(phase phases.Phase, callback func()) hook {
	return hook{handle: handle{loop: l, kind: hookKind}, phase: phase, entry: phases.Hook{Callback: callback}}
}

// Start makes the callback run in every turn.
func (h *hook) Start() {
	if !h.closing {
		h.loop.scheduler.StartHook(&h.entry, h.phase)
		h.setActive(true)
	}
}

// Stop undoes Start.
func (h *hook) Stop() {
	h.loop.scheduler.StopHook(&h.entry)
	h.setActive(false)
}

// Close stops the handle for good. done, if not nil, runs in the close phase.
func (h *hook) Close(done func()) {
	h.Stop()
	h.beginClose(done)
}
