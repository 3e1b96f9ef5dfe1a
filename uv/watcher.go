package uv

import (
	"syscall"

	"github.com/gonode/gonode/poller"
)

// watcherOwner is a handle that is built on a descriptor.
type watcherOwner interface {
	// ready handles the conditions that the poll phase found.
	ready(events poller.Events)
	Close(done func())
}

// watcher ties a descriptor to its handle. Changes of interest are applied just
// before the loop polls, so those that cancel out cost no system call.
type watcher struct {
	owner watcherOwner
	fd    int32
	// tag is unique to this use of the descriptor's number; zero if detached.
	tag uint32
	// wanted is what the owner asks for, and applied what the kernel was told.
	wanted, applied poller.Events
	changed         bool
	// last defers the callback to the end of the poll phase.
	last bool
}

type watcherTable struct {
	byFD    []*watcher
	changed []*watcher
	// refused holds made-up events for descriptors that the kernel will not poll.
	refused []poller.Event
	lastTag uint32
	quota   *Quota
}

func (w *watcher) attached() bool { return w.tag != 0 }

// descriptor returns -1 if the watcher is detached.
func (w *watcher) descriptor() int {
	if !w.attached() {
		return -1
	}
	return int(w.fd)
}

// attach gives fd to w. It fails with EEXIST if another handle has it.
func (l *Loop) attach(w *watcher, owner watcherOwner, fd int) error {
	table := &l.watchers
	if fd >= len(table.byFD) {
		table.byFD = append(table.byFD, make([]*watcher, fd+1-len(table.byFD))...)
	}
	if table.byFD[fd] != nil {
		return syscall.EEXIST
	}
	if !table.quota.Take() {
		return syscall.EMFILE
	}

	table.lastTag = max(table.lastTag+1, 1)
	w.owner, w.fd, w.tag = owner, int32(fd), table.lastTag
	table.byFD[fd] = w
	return nil
}

// detach undoes attach at once, so that the descriptor can be closed.
func (l *Loop) detach(w *watcher) {
	// This fails only if the descriptor was closed early, which also removed it.
	_ = l.poller.Set(int(w.fd), w.tag, w.applied, 0)
	l.watchers.byFD[w.fd] = nil
	l.watchers.quota.Return()
	w.tag, w.wanted, w.applied = 0, 0, 0
}

func (l *Loop) watch(w *watcher, events poller.Events)   { l.setInterest(w, w.wanted|events) }
func (l *Loop) unwatch(w *watcher, events poller.Events) { l.setInterest(w, w.wanted&^events) }

func (l *Loop) setInterest(w *watcher, events poller.Events) {
	w.wanted = events
	if !w.changed && w.wanted != w.applied {
		w.changed = true
		l.watchers.changed = append(l.watchers.changed, w)
	}
}

// applyInterests tells the kernel what changed since the last poll, and reports
// whether it refused anything. A refused descriptor, such as a regular file or
// /dev/null, is treated as always ready: the read or write that follows either
// works or names the real fault.
func (l *Loop) applyInterests() (refused bool) {
	table := &l.watchers
	table.refused = table.refused[:0]
	if len(table.changed) == 0 {
		return false
	}

	retry := table.changed[:0]
	for _, w := range table.changed {
		if l.poller.Set(int(w.fd), w.tag, w.applied, w.wanted) != nil && w.wanted != 0 {
			table.refused = append(table.refused, poller.Event{FD: w.fd, Tag: w.tag, Events: w.wanted | poller.Failed})
			retry = append(retry, w)
			continue
		}
		w.applied, w.changed = w.wanted, false
	}
	clear(table.changed[len(retry):])
	table.changed = retry
	return len(retry) > 0
}

func (l *Loop) dispatchReady(last bool) {
	l.dispatch(l.ready, last)
	l.dispatch(l.watchers.refused, last)
}

func (l *Loop) dispatch(events []poller.Event, last bool) {
	for _, event := range events {
		// An earlier callback may have stopped this watcher, or closed its
		// descriptor and opened another with the same number.
		w := l.watchers.byFD[event.FD]
		if w == nil || w.last != last || w.tag != event.Tag {
			continue
		}
		// After an error or a hang-up no operation blocks; trying it tells why.
		if event.Events&(poller.Failed|poller.Hangup) != 0 {
			event.Events |= w.wanted
		}
		if event.Events&w.wanted != 0 {
			w.owner.ready(event.Events & (w.wanted | poller.Failed | poller.Hangup))
		}
	}
}
