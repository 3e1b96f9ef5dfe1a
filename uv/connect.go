package uv

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// connect starts connecting the stream's socket, which prepare creates. Every
// outcome reaches done later, so a caller has one place to handle failure.
func (s *Stream) connect(address unix.Sockaddr, prepare func() error, done func(error)) {
	if s.onConnect != nil {
		s.loop.finishSoon(done, newError("connect", syscall.EALREADY))
		return
	}
	if err := prepare(); err != nil {
		s.loop.finishSoon(done, newError("connect", err))
		return
	}

	s.onConnect = done
	s.readable, s.writable = true, true
	s.loop.scheduler.Retain()
	s.loop.noteKeeper(s, ConnectKeeper, true)

	// An interrupted connect goes on in the background, like one in progress.
	err := unix.Connect(s.Fd(), address)
	if err == nil || errors.Is(err, syscall.EINPROGRESS) || errors.Is(err, syscall.EINTR) {
		s.loop.watch(&s.watcher, poller.Writable)
		return
	}
	s.loop.Defer(func() {
		if s.onConnect != nil && !s.closing {
			s.finishConnect(err)
		}
	})
}

func (s *Stream) finishConnect(err error) {
	done := s.onConnect
	s.onConnect = nil
	s.loop.scheduler.Release()
	s.loop.noteKeeper(s, ConnectKeeper, false)

	waiting := s.writes != nil && (len(s.writes.requests.items()) > 0 || s.writes.shuttingDown)
	if err != nil || !waiting {
		s.loop.unwatch(&s.watcher, poller.Writable)
	}
	if err != nil {
		s.ReadStop()
		s.readable, s.writable = false, false
		if waiting {
			s.failWrites(syscall.ECANCELED)
			s.scheduleCompletion()
		}
	}
	done(newError("connect", err))
}

// socketError returns and clears the error that a socket has waiting.
func socketError(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return syscall.Errno(errno)
	}
	return err
}
