package poller

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// This file is the logic of the kqueue poller. It is kept free of system types so
// that it can be tested anywhere; kqueue_bsd.go supplies the system call.

// Filters and flags that macOS and FreeBSD agree on.
const (
	filterRead  = -1
	filterWrite = -2

	flagAdd     = 0x1
	flagDelete  = 0x2
	flagReceipt = 0x40
	flagError   = 0x4000
	flagEOF     = 0x8000
)

// kevent is the part of struct kevent that the poller uses.
type kevent struct {
	fd     int
	filter int16
	flags  uint16
	// errno accompanies flagError, or a flagEOF caused by a socket error.
	errno syscall.Errno
}

// keventFunc is kevent(2): it applies changes, then fills results.
type keventFunc func(changes, results []kevent, timeout time.Duration) (int, error)

type kqueue struct {
	kevent        keventFunc
	selectDevices selectFunc
	// fileType returns the type bits of a descriptor's file.
	fileType func(fd int) fs.FileMode
	// trigger makes a kevent call return an event of some other filter.
	trigger func()
	sleep   sleepState

	slots   []kqueueSlot // by descriptor
	changes [2]kevent
	results []kevent
	events  []Event
	// devices holds what select watches, with the conditions wanted.
	devices []Event
}

type kqueueSlot struct {
	tag uint32
	// position is one more than the descriptor's index in the batch being built.
	position int32
}

// Set changes the conditions watched on fd from have, the set last given for
// it, to want. An empty want forgets fd. The error is a bare syscall.Errno.
func (q *kqueue) Set(fd int, tag uint32, have, want Events) error {
	if have == want || q.setDevice(fd, tag, want) {
		return nil
	}
	// kqueue would accept a regular file, and then never report its end. epoll refuses one.
	isNew := fd >= len(q.slots) || q.slots[fd].tag != tag
	if isNew && q.fileType(fd).IsRegular() {
		return syscall.EPERM
	}
	if err := q.change(fd, have, want); err != nil {
		// One filter may have been added before the other was refused.
		_ = q.change(fd, have|want, have)
		if have == 0 && fd < selectLimit && q.selectDevices != nil && q.fileType(fd)&fs.ModeDevice != 0 {
			q.devices = append(q.devices, Event{FD: int32(fd), Tag: tag, Events: want})
			return nil
		}
		return err
	}
	if fd >= len(q.slots) {
		q.slots = append(q.slots, make([]kqueueSlot, fd+1-len(q.slots))...)
	}
	q.slots[fd].tag = tag
	return nil
}

// change adds or deletes the separate read and write filters. Receipts give each
// change its own outcome, and keep the call from consuming events.
func (q *kqueue) change(fd int, have, want Events) error {
	changes := q.changes[:0]
	for _, each := range [...]struct {
		events Events
		filter int16
	}{{Readable, filterRead}, {Writable, filterWrite}} {
		switch {
		case want&^have&each.events != 0:
			changes = append(changes, kevent{fd: fd, filter: each.filter, flags: flagAdd | flagReceipt})
		case have&^want&each.events != 0:
			changes = append(changes, kevent{fd: fd, filter: each.filter, flags: flagDelete | flagReceipt})
		}
	}

	receipts := q.resultBuffer()[:len(changes)]
	count, err := q.kevent(changes, receipts, 0)
	if err != nil {
		return err
	}
	for i, receipt := range receipts[:count] {
		// A filter is already gone if its descriptor, or a pipe's far end, closed.
		if receipt.errno != 0 && changes[i].flags&flagAdd != 0 {
			return receipt.errno
		}
	}
	return nil
}

func (q *kqueue) resultBuffer() []kevent {
	if q.results == nil {
		q.results = make([]kevent, maxBatch)
	}
	return q.results
}

// Wait returns the ready descriptors. If there are none it blocks until there
// are, timeout passes or Wake is called. The slice is valid until the next Wait.
func (q *kqueue) Wait(timeout time.Duration) ([]Event, error) {
	if timeout != 0 {
		if !q.sleep.trySleep() {
			timeout = 0
		}
		defer q.sleep.rise()
	}

	for {
		start := time.Now()
		events, err := q.poll(timeout)
		if err == nil {
			return events, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, os.NewSyscallError("kevent", err)
		}
		if timeout > 0 {
			timeout = max(timeout-time.Since(start), 0)
		}
	}
}

// merge gives each descriptor one Event, as epoll does.
func (q *kqueue) merge(results []kevent) []Event {
	q.events = q.events[:0]
	for _, result := range results {
		if result.filter != filterRead && result.filter != filterWrite {
			continue
		}
		slot := &q.slots[result.fd]
		if slot.position == 0 {
			q.events = append(q.events, Event{FD: int32(result.fd), Tag: slot.tag})
			slot.position = int32(len(q.events))
		}
		q.events[slot.position-1].Events |= fromKevent(result)
	}
	for _, event := range q.events {
		q.slots[event.FD].position = 0
	}
	return q.events
}

func fromKevent(result kevent) Events {
	events := Readable
	if result.filter == filterWrite {
		events = Writable
	}
	switch {
	case result.flags&flagError != 0, result.flags&flagEOF != 0 && result.errno != 0:
		events |= Failed
	case result.flags&flagEOF != 0 && result.filter == filterWrite:
		// On the read filter, EOF may be just a half-close.
		events |= Hangup
	}
	return events
}

// Wake ends the Wait in progress, or else keeps the next one from blocking. Any
// goroutine may call it, even after Close.
func (q *kqueue) Wake() {
	if q.sleep.wake() {
		q.trigger()
	}
}
