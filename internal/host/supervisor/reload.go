package supervisor

import (
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/lib/resolve"
)

// rerunPatience is how long a watched script that serves nobody has to stop.
const rerunPatience = time.Second

type reloads struct {
	inProgress bool
	// queued records a request during a reload, which may have read older files.
	queued bool
	// diskIsUnproven holds from the start of a reload until one succeeds.
	diskIsUnproven bool
	// rerunning says that all loops are ending, and new ones start after them.
	rerunning         bool
	succeeded, failed int
}

// reload starts a new loop beside each old one. Connections go to the old ones
// until all of the new are ready.
func (s *supervisor) reload() {
	s.reloads.queued = s.reloads.inProgress
	if s.reloads.queued || s.stopping || s.reloads.rerunning {
		return
	}
	s.reloads.inProgress, s.reloads.diskIsUnproven = true, true
	code := new(resolve.Snapshot)
	s.notifyReloading()
	for _, slot := range s.slots {
		if slot.current != nil && slot.current.isReady() {
			slot.listeners = len(slot.current.leases)
		}
		slot.next = s.start(slot, code, false)
	}
}

func (s *supervisor) commitIfReady() {
	if slices.ContainsFunc(s.slots, func(slot *slot) bool { return !slot.next.isReady() }) {
		return
	}
	var old []*member
	for _, slot := range s.slots {
		if slot.current != nil {
			old = append(old, slot.current)
		}
		slot.resetFailures()
		slot.current, slot.next = slot.next, nil
	}
	s.proven, s.reloads.diskIsUnproven = s.slots[0].current.code, false
	for _, m := range old {
		m.drain(syscall.SIGTERM, s.DrainTimeout)
	}
	s.sockets.dealAll()
	s.reloads.succeeded++
	if !s.NoRestart {
		s.log("reloaded")
	}
	s.checkAllReady()
	s.endReload()
}

func (s *supervisor) abandonReload(cause string) {
	s.log("reload failed, so the old code keeps running: %s", cause)
	s.reloads.failed++
	s.stopCandidates()
	s.endReload()
}

func (s *supervisor) stopCandidates() {
	for _, slot := range s.slots {
		if m := slot.next; m != nil {
			slot.next = nil
			m.drain(syscall.SIGTERM, s.DrainTimeout)
		}
	}
}

func (s *supervisor) endReload() {
	s.reloads.inProgress = false
	if s.started {
		s.checkAllReady()
		s.notify("READY=1")
	}
	if s.reloads.queued {
		s.reload()
	}
}

// sourceChanged reloads a server. Any other script is stopped and then run again,
// as Node does, since it has no clients to keep and may not bear a twin.
func (s *supervisor) sourceChanged() {
	if s.stopping {
		return
	}
	fmt.Fprintf(s.Stdout, "Restarting '%s'\n", s.Name)
	s.stopCandidates()
	s.reloads.inProgress = false
	if s.anyCurrent(func(m *member) bool { return len(m.leases) > 0 }) {
		s.reload()
		return
	}

	s.reloads.rerunning = true
	for _, slot := range s.slots {
		slot.restart.Stop()
		if m := slot.current; m != nil {
			slot.current = nil
			m.drain(syscall.SIGTERM, min(rerunPatience, s.DrainTimeout))
		}
	}
	s.rerunIfClear()
}

func (s *supervisor) rerunIfClear() {
	if s.reloads.rerunning && len(s.members) == 0 && !s.stopping {
		s.reloads.rerunning = false
		s.sockets.closeUnused()
		s.startAll()
	}
}
