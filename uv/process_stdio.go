package uv

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Stdio is one descriptor of a child. The zero value ignores it: that gives
// /dev/null for a standard stream, and leaves any other closed.
type Stdio struct {
	pipe      *Pipe
	fd        int
	inherited bool
}

// InheritFD gives the child a copy of fd.
func InheritFD(fd int) Stdio { return Stdio{fd: fd, inherited: true} }

// ConnectPipe gives the child one end of a new duplex channel, and opens pipe,
// which must be unused, on the other.
func ConnectPipe(pipe *Pipe) Stdio { return Stdio{pipe: pipe} }

// childFiles is the descriptors that a child starts with.
type childFiles struct {
	descriptors []uintptr
	// copies were opened just for the child.
	copies []int
}

func (c *childFiles) open(stdio []Stdio) error {
	const closedInChild = ^uintptr(0)
	c.descriptors = make([]uintptr, max(len(stdio), unix.Stderr+1))

	for i := range c.descriptors {
		var entry Stdio
		if i < len(stdio) {
			entry = stdio[i]
		}

		switch {
		case entry.inherited:
			if entry.fd < 0 {
				return syscall.EBADF
			}
			c.descriptors[i] = uintptr(entry.fd)
			if isStdio(i) {
				// Most programs fail on EAGAIN. A bad descriptor is reported later.
				_ = unix.SetNonblock(entry.fd, false)
			}
		case entry.pipe != nil:
			pair, err := newSocketPair()
			if err != nil {
				return err
			}
			c.give(i, pair[1])
			if err := entry.pipe.adoptPairEnd(pair[0]); err != nil {
				return err
			}
		case isStdio(i):
			null, err := FS{}.Open(os.DevNull, unix.O_RDWR, 0)
			if err != nil {
				return err
			}
			c.give(i, int(null))
		default:
			c.descriptors[i] = closedInChild
		}
	}
	return nil
}

func (c *childFiles) give(index, fd int) {
	c.descriptors[index] = uintptr(fd)
	c.copies = append(c.copies, fd)
}

func (c *childFiles) closeCopies() {
	for _, fd := range c.copies {
		_ = unix.Close(fd)
	}
}

func (p *Pipe) adoptPairEnd(fd int) error {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, unix.O_NONBLOCK)
	if err == nil && (p.closing || p.watcher.attached()) {
		err = syscall.EBUSY
	}
	if err != nil {
		_ = unix.Close(fd)
		return err
	}
	return p.adoptSocket(fd, true)
}
