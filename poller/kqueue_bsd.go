//go:build darwin || freebsd

package poller

import (
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Poller watches descriptors with kqueue. A blocked Wait holds a thread.
type Poller struct {
	kqueue
	rawChanges [2]unix.Kevent_t
	rawResults [maxBatch]unix.Kevent_t

	// closing keeps a late Wake from using the number of a closed descriptor.
	closing sync.Mutex
	fd      int
}

// New creates a Poller. Close releases it.
func New() (*Poller, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, os.NewSyscallError("kqueue", err)
	}
	unix.CloseOnExec(fd)

	wakeUp := []unix.Kevent_t{{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD | unix.EV_CLEAR}}
	if _, err := unix.Kevent(fd, wakeUp, nil, nil); err != nil {
		_ = unix.Close(fd)
		return nil, os.NewSyscallError("kevent", err)
	}

	p := &Poller{fd: fd}
	p.kevent, p.trigger, p.fileType = p.systemKevent, p.triggerWakeUp, fileType
	if fd < selectLimit {
		p.selectDevices = p.systemSelect
	}
	return p, nil
}

func (p *Poller) systemKevent(changes, results []kevent, timeout time.Duration) (int, error) {
	for i, change := range changes {
		unix.SetKevent(&p.rawChanges[i], change.fd, int(change.filter), int(change.flags))
	}
	var limit *unix.Timespec
	if timeout >= 0 {
		// macOS refuses very long timeouts, and an early return is harmless.
		limit = new(unix.NsecToTimespec(int64(min(timeout, 24*time.Hour))))
	}

	count, err := unix.Kevent(p.fd, p.rawChanges[:len(changes)], p.rawResults[:len(results)], limit)
	if err != nil {
		return 0, err
	}
	for i, raw := range p.rawResults[:count] {
		results[i] = kevent{fd: int(raw.Ident), filter: raw.Filter, flags: raw.Flags, errno: syscall.Errno(raw.Fflags)}
		if raw.Flags&unix.EV_ERROR != 0 {
			results[i].errno = syscall.Errno(raw.Data)
		}
	}
	return count, nil
}

func fileType(fd int) fs.FileMode {
	var status unix.Stat_t
	_ = unix.Fstat(fd, &status) // kevent reports a bad descriptor.
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return 0
	case unix.S_IFCHR:
		return fs.ModeDevice
	}
	return fs.ModeIrregular
}

func (p *Poller) systemSelect(devices []Event, timeout time.Duration) (ready []Event, err error) {
	var readable, writable unix.FdSet
	readable.Set(p.fd)
	highest := p.fd
	for _, device := range devices {
		highest = max(highest, int(device.FD))
		if device.Events&Readable != 0 {
			readable.Set(int(device.FD))
		}
		if device.Events&Writable != 0 {
			writable.Set(int(device.FD))
		}
	}
	var limit *unix.Timeval
	if timeout >= 0 {
		limit = new(unix.NsecToTimeval(int64(min(timeout, 24*time.Hour))))
	}
	if _, err := unix.Select(highest+1, &readable, &writable, nil, limit); err != nil {
		return nil, err
	}

	for _, device := range devices {
		if !readable.IsSet(int(device.FD)) {
			device.Events &^= Readable
		}
		if !writable.IsSet(int(device.FD)) {
			device.Events &^= Writable
		}
		if device.Events != 0 {
			ready = append(ready, device)
		}
	}
	return ready, nil
}

func (p *Poller) triggerWakeUp() {
	p.closing.Lock()
	defer p.closing.Unlock()

	trigger := []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}
	_, _ = unix.Kevent(p.fd, trigger, nil, nil) // fails only after Close
}

// Close releases the kernel queue. It leaves the watched descriptors open.
func (p *Poller) Close() error {
	p.closing.Lock()
	defer p.closing.Unlock()

	fd := p.fd
	p.fd = -1
	return os.NewSyscallError("close", unix.Close(fd))
}

// KeepOrder matters only for epoll. Here it does nothing.
func (p *Poller) KeepOrder() error { return nil }
