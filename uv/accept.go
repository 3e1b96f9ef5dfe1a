package uv

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

const (
	// A listener takes one connection a turn, as libuv does, until it has been
	// ready for busyTurns in a row. It then takes up to acceptBurst, so that a
	// backlog does not wait on the work of every connection ahead of it.
	busyTurns   = 16
	acceptBurst = 64

	minAcceptBackoff = 5 * time.Millisecond
	maxAcceptBackoff = time.Second
)

// listener is the state of a Stream that accepts connections.
type listener struct {
	stream *Stream
	// accepted gets either a new non-blocking socket or an error.
	accepted func(fd int, err error)

	lastTurn uint64
	streak   int

	retry   *Timer
	backoff time.Duration
}

func (s *Stream) listen(backlog int, accepted func(fd int, err error)) error {
	if !s.watcher.attached() {
		return syscall.EINVAL
	}
	if err := unix.Listen(s.Fd(), backlog); err != nil {
		return err
	}
	if s.listener == nil {
		s.listener = &listener{stream: s}
	}
	s.listener.accepted = accepted
	s.readable, s.writable = false, false
	s.setActive(true)
	s.loop.watch(&s.watcher, poller.Readable)
	return nil
}

type adopter interface {
	adoptSocket(fd int, connected bool) error
}

// adopting turns each accepted socket into a handle for onConnection.
func adopting[Conn adopter](newConn func() Conn, onConnection func(Conn, error)) func(fd int, err error) {
	return func(fd int, err error) {
		conn := newConn()
		if err == nil {
			err = conn.adoptSocket(fd, true)
		}
		if err != nil {
			var none Conn
			conn = none
		}
		onConnection(conn, newError("accept", err))
	}
}

func (ln *listener) accept() {
	turn := ln.stream.loop.Turns()
	if turn != ln.lastTurn+1 {
		ln.streak = 0
	}
	ln.lastTurn = turn
	ln.streak++

	budget := 1
	if ln.streak > busyTurns && !ln.stream.loop.Sequenced() {
		budget = acceptBurst
	}
	ln.acceptUpTo(budget)
}

func (ln *listener) acceptUpTo(budget int) {
	s := ln.stream
	for ; budget > 0 && !s.closing; budget-- {
		fd, errno := acceptNow(s.Fd())
		switch errno {
		case 0:
			ln.backoff = 0
			ln.accepted(fd, nil)
		case syscall.EINTR, syscall.ECONNABORTED, syscall.EPROTO, syscall.ENOPROTOOPT, syscall.ETIMEDOUT,
			syscall.ENETDOWN, syscall.ENETUNREACH, syscall.EHOSTDOWN, syscall.EHOSTUNREACH:
			// That connection failed in the backlog, and accept(2) passes on its error.
		case syscall.EAGAIN:
			ln.streak = 0
			return
		default:
			ln.backOff(errno)
			return
		}
	}
}

// backOff pauses accepting. When descriptors or memory run out the connection
// stays in the backlog, so the socket stays readable and the loop would spin.
// Waiting clients are served when the shortage ends, which is no error.
func (ln *listener) backOff(errno syscall.Errno) {
	s := ln.stream
	if ln.retry == nil {
		ln.retry = s.loop.NewTimer(func() { s.loop.watch(&s.watcher, poller.Readable) })
		ln.retry.Unref()
	}
	s.loop.unwatch(&s.watcher, poller.Readable)
	ln.backoff = min(max(2*ln.backoff, minAcceptBackoff), maxAcceptBackoff)
	ln.retry.Start(ln.backoff, 0)

	switch errno {
	case syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM:
	default:
		ln.accepted(-1, errno)
	}
}

func (ln *listener) stop() {
	if ln.retry != nil {
		ln.retry.Stop()
	}
}
