package uv

import (
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// Detach closes a stream that has not been used, but leaves its descriptor open and
// returns it. That is how a connection moves to another loop, which calls Open.
func (s *Stream) Detach() (fd int) {
	fd = s.Fd()
	if fd >= 0 {
		s.loop.detach(&s.watcher)
	}
	s.Close(nil)
	return fd
}

// SetAccepting pauses or resumes a listener. Meanwhile clients wait in its backlog.
func (s *Stream) SetAccepting(accepting bool) {
	switch {
	case s.listener == nil || s.closing:
	case accepting:
		s.loop.watch(&s.watcher, poller.Readable)
	default:
		s.listener.stop()
		s.loop.unwatch(&s.watcher, poller.Readable)
	}
}

// AcceptBacklog accepts the clients that are waiting, whom Close would reset. Unlike
// any other call, it runs the listener's callback before it returns.
func (s *Stream) AcceptBacklog() {
	if s.listener != nil {
		s.listener.acceptUpTo(unix.SOMAXCONN)
	}
}
