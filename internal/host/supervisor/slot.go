package supervisor

import (
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/uv"
)

const (
	minBackoff = 100 * time.Millisecond
	maxBackoff = 5 * time.Second
	// stableAfter is how long a loop must last for earlier crashes to be forgotten.
	stableAfter = 10 * time.Second
	// maxFailedStarts in a row show that a script cannot start.
	maxFailedStarts = 5
	tidyDelay       = time.Second
)

// A slot is one of the numbered places that a loop runs in.
type slot struct {
	index int
	// current is nil between a crash and the restart, and next outside a reload.
	current, next *member
	// listeners is how many sockets the last ready member had, or unknown.
	listeners int

	restart                *uv.Timer
	backoff                time.Duration
	restarts, failedStarts int
	lastReport             string

	// writingTrace, if not nil, is closed when the latest trace page has been written.
	writingTrace chan struct{}
}

const unknown = -1

func (s *supervisor) newSlot(index int) *slot {
	slot := &slot{index: index}
	slot.restart = s.loop.NewTimer(func() {
		slot.restarts++
		if s.reloads.diskIsUnproven && s.proven != nil {
			slot.current = s.start(slot, s.proven, true)
		} else {
			slot.current = s.start(slot, new(resolve.Snapshot), false)
		}
	})
	return slot
}

// resetFailures gives a slot a clean record, for new code.
func (slot *slot) resetFailures() {
	slot.restart.Stop()
	slot.backoff, slot.failedStarts, slot.lastReport = 0, 0, ""
}

func (s *supervisor) startAll() {
	code := new(resolve.Snapshot)
	s.reloads.diskIsUnproven = false
	for _, slot := range s.slots {
		slot.resetFailures()
		slot.listeners = unknown
		slot.current = s.start(slot, code, false)
	}
}

func (s *supervisor) becameReady(m *member) {
	if m == m.slot.next {
		s.commitIfReady()
		return
	}
	m.slot.failedStarts, s.proven = 0, m.code
	m.code.Settle()
	s.checkAllReady()
}

func (s *supervisor) checkAllReady() {
	if slices.ContainsFunc(s.slots, func(slot *slot) bool {
		return slot.restart.Active() || slot.current != nil && !slot.current.isReady()
	}) {
		return
	}
	s.sockets.closeUnused()
	if !s.started {
		s.started = true
		s.notify("READY=1")
	}
}

// ended decides what follows the end of a loop.
func (s *supervisor) ended(m *member, exit process.Exit) {
	if _, known := s.members[m]; !known {
		return
	}
	delete(s.members, m)
	slot, listeners := m.slot, len(m.leases)
	m.releaseResources()
	s.tidying.Start(tidyDelay, 0)
	s.report(slot, exit)

	switch {
	case s.stopping:
		s.exitCode = max(s.exitCode, exit.Code)
	case m == slot.next:
		s.abandonReload(fmt.Sprintf("loop %d exited with code %d", slot.index, exit.Code))
	case m == slot.current:
		slot.current = nil
		if m.isReady() {
			slot.listeners = listeners
		}
		if s.NoRestart || exit.Code == 0 && listeners == 0 {
			s.finished(exit.Code)
		} else {
			s.crashed(m, exit.Code)
		}
	}
	s.rerunIfClear()
	s.exitIfOver()
}

// report prints an uncaught exception, unless it is one more failed start like the last.
func (s *supervisor) report(slot *slot, exit process.Exit) {
	if slot.failedStarts == 0 || exit.Report != slot.lastReport {
		fmt.Fprint(s.Stderr, exit.Report)
	}
	slot.lastReport = exit.Report
}

// finished deals with a loop that will not be started again, short of a reload.
func (s *supervisor) finished(code int) {
	s.checkAllReady()
	if !s.Watch || s.anyCurrent(func(*member) bool { return true }) {
		return
	}
	outcome := "Completed"
	if code != 0 {
		outcome = "Failed"
	}
	s.sockets.closeUnused()
	fmt.Fprintf(s.Stdout, "%s running '%s'. Waiting for file changes before restarting...\n", outcome, s.Name)
}

func (s *supervisor) crashed(m *member, code int) {
	slot := m.slot
	if !m.isReady() {
		slot.failedStarts++
	} else if s.loop.Now()-m.born > stableAfter {
		slot.backoff = 0
	}
	othersServe := s.started && s.anyCurrent((*member).isReady)
	if slot.failedStarts < maxFailedStarts || othersServe {
		slot.backoff = min(max(2*slot.backoff, minBackoff), maxBackoff)
		s.log("loop %d exited with code %d; restarting it in %v", slot.index, code, slot.backoff)
		slot.restart.Start(slot.backoff, 0)
		return
	}

	s.log("loop %d failed to start %d times in a row; giving up", slot.index, slot.failedStarts)
	if s.Watch {
		s.finished(1)
		return
	}
	s.exitCode = max(code, 1)
	s.shutDown(syscall.SIGTERM)
}
