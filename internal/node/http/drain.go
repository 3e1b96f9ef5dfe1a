package http

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// idleGrace is how long a draining server leaves an unused connection open. Closing
// it at once would lose a request that the client has sent and we have yet to see.
const idleGrace = 500 * time.Millisecond

// Drain makes a server end each connection after its next response, which says so,
// or after idleGrace if no request comes. It does nothing to other kinds of server.
func Drain(listening *net.Server) {
	s := jsbind.StateOf[server](listening.Object)
	if s == nil || s.draining {
		return
	}
	s.draining, s.drainBegan = true, s.Realm.Loop.Now()
	for c := range s.connections {
		if last := len(c.responses) - 1; last >= 0 && c.responses[last].head == nil {
			c.responses[last].framing.makeFinal()
		}
	}
	sweeper := s.Realm.Loop.NewTimer(func() { s.Realm.Enter(nil, s.closeIdleSinceLastCall) })
	sweeper.Unref()
	sweeper.Start(0, idleGrace)
}

// Serving reports whether a draining server has connections that still speak HTTP,
// or may be about to, once their TLS handshakes are done.
func Serving(listening *net.Server) bool {
	s := jsbind.StateOf[server](listening.Object)
	return s != nil && (len(s.connections) > 0 || listening.Connections() > 0 && s.Realm.Loop.Now()-s.drainBegan < idleGrace)
}

func (f *framing) makeFinal() { f.keepAlive, f.final = false, true }

// closeIdleSinceLastCall closes the connections that have been unused since its last call.
func (s *server) closeIdleSinceLastCall() {
	for _, c := range s.snapshot() {
		quiet := c.parser.Idle() && len(c.responses) == 0 && !c.hasUnreadInput()
		if quiet && c.wasQuiet {
			c.wire.destroy(nil)
		}
		c.wasQuiet = quiet
	}
}

// hasUnreadInput finds a request that arrived while the loop was busy.
func (c *connection) hasUnreadInput() bool {
	handle := net.HandleOf(c.wire.object)
	if handle == nil {
		return false
	}
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(handle.Fd()), Events: unix.POLLIN}}, 0)
	return ready != 0
}
