package poller

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Poller watches descriptors with epoll.
//
// It never blocks in epoll_wait, which would hold a thread. The epoll descriptor
// is itself registered with Go's network poller, so a waiting Poller is a parked
// goroutine, and waking it is a matter of expiring a read deadline.
type Poller struct {
	fd      int
	file    *os.File
	conn    syscall.RawConn
	sleep   sleepState
	watched int
	// outer is the descriptor of file, once KeepOrder has made that differ from fd.
	outer   int
	ordered bool

	raw    []unix.EpollEvent
	events []Event
	err    error
	// collected is the method value of collect, kept so that Wait does not allocate.
	collected func(uintptr) bool
}

// New creates a Poller. Close releases it.
func New() (*Poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	// os.NewFile hands only non-blocking descriptors to the network poller.
	if err := unix.SetNonblock(fd, true); err != nil {
		_ = unix.Close(fd)
		return nil, os.NewSyscallError("fcntl", err)
	}

	p := &Poller{fd: fd, file: os.NewFile(uintptr(fd), "epoll"), raw: make([]unix.EpollEvent, 16)}
	p.collected = p.collect
	p.conn, err = p.file.SyscallConn()
	if err == nil {
		err = p.file.SetReadDeadline(time.Time{})
	}
	if err != nil {
		_ = p.file.Close()
		return nil, err
	}
	return p, nil
}

// KeepOrder makes the order of events depend only on what the caller does, as it would
// in a C program. Otherwise Go's network poller scans the ready list at times of its own,
// and a descriptor that has been drained may or may not keep its place there. Sleeping
// costs two more system calls afterwards. Nothing may be watched at the time of the call.
func (p *Poller) KeepOrder() error {
	inner, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return os.NewSyscallError("epoll_create1", err)
	}
	p.outer, p.fd, p.ordered = p.fd, inner, true
	p.raw = make([]unix.EpollEvent, maxBatch)
	return nil
}

// Set changes the conditions watched on fd from have, the set last given for
// it, to want. An empty want forgets fd, which must be done before closing it:
// epoll would go on reporting it for as long as any duplicate is open.
//
// The error is a bare syscall.Errno. Regular files and /dev/null give EPERM.
func (p *Poller) Set(fd int, tag uint32, have, want Events) error {
	if have == want {
		return nil
	}

	event := unix.EpollEvent{Fd: int32(fd), Pad: int32(tag)}
	if want&Readable != 0 {
		event.Events |= unix.EPOLLIN
	}
	if want&Writable != 0 {
		event.Events |= unix.EPOLLOUT
	}

	switch {
	case want == 0:
		p.watched--
		return unix.EpollCtl(p.fd, unix.EPOLL_CTL_DEL, fd, &event)
	case have != 0:
		return unix.EpollCtl(p.fd, unix.EPOLL_CTL_MOD, fd, &event)
	}
	if err := unix.EpollCtl(p.fd, unix.EPOLL_CTL_ADD, fd, &event); err != nil {
		return err
	}
	p.watched++
	return nil
}

// Wait returns the ready descriptors. If there are none it blocks until there
// are, timeout passes or Wake is called. The slice is valid until the next Wait.
func (p *Poller) Wait(timeout time.Duration) ([]Event, error) {
	if timeout == 0 {
		p.collect(0)
		return p.events, p.err
	}

	if p.ordered {
		return p.sleepNested(timeout)
	}
	return p.sleepFor(timeout)
}

// sleepNested shows an ordered Poller's queue to Go's network poller for just one sleep.
func (p *Poller) sleepNested(timeout time.Duration) ([]Event, error) {
	if err := unix.EpollCtl(p.outer, unix.EPOLL_CTL_ADD, p.fd, &unix.EpollEvent{Events: unix.EPOLLIN}); err != nil {
		return nil, os.NewSyscallError("epoll_ctl", err)
	}
	events, err := p.sleepFor(timeout)
	return events, errors.Join(err, unix.EpollCtl(p.outer, unix.EPOLL_CTL_DEL, p.fd, nil))
}

func (p *Poller) sleepFor(timeout time.Duration) ([]Event, error) {
	var deadline time.Time
	if timeout > 0 {
		deadline = time.Now().Add(timeout)
	}
	for {
		// The deadline is set first, so that it cannot undo the one from Wake.
		if err := p.file.SetReadDeadline(deadline); err != nil {
			return nil, err
		}
		err := os.ErrDeadlineExceeded
		if p.sleep.trySleep() {
			err = p.conn.Read(p.collected)
		}
		wasWoken := p.sleep.rise()

		switch {
		case err == nil:
			return p.events, p.err
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return nil, err
		case wasWoken || timeout > 0 && time.Until(deadline) <= 0:
			p.collect(0)
			return p.events, p.err
		}
		// A Wake aimed at an earlier sleep landed on this one.
	}
}

// collect fetches the ready events without blocking, and reports whether there
// is anything to return.
func (p *Poller) collect(uintptr) bool {
	if len(p.events) == len(p.raw) && len(p.raw) < maxBatch {
		p.raw = make([]unix.EpollEvent, 4*len(p.raw))
	}
	p.events, p.err = p.events[:0], nil
	if p.watched == 0 {
		return false
	}

	// With no timeout the call cannot block, so the scheduler need not be told.
	count, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd),
		uintptr(unsafe.Pointer(&p.raw[0])), uintptr(len(p.raw)), 0, 0, 0)
	if errno != 0 {
		p.err = os.NewSyscallError("epoll_wait", errno)
		return true
	}
	for _, raw := range p.raw[:count] {
		p.events = append(p.events, Event{FD: raw.Fd, Tag: uint32(raw.Pad), Events: fromEpoll(raw.Events)})
	}
	return count > 0
}

func fromEpoll(bits uint32) (events Events) {
	if bits&unix.EPOLLIN != 0 {
		events |= Readable
	}
	if bits&unix.EPOLLOUT != 0 {
		events |= Writable
	}
	if bits&unix.EPOLLHUP != 0 {
		events |= Hangup
	}
	if bits&unix.EPOLLERR != 0 {
		events |= Failed
	}
	return events
}

// Wake ends the Wait in progress, or else keeps the next one from blocking. Any
// goroutine may call it, even after Close.
func (p *Poller) Wake() {
	if p.sleep.wake() {
		_ = p.file.SetReadDeadline(past) // fails only after Close
	}
}

// Close releases the kernel queue. It leaves the watched descriptors open.
func (p *Poller) Close() error {
	if p.ordered {
		p.ordered = false
		_ = unix.Close(p.fd) // An epoll instance has no delayed error to report.
	}
	return p.file.Close()
}
