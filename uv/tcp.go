package uv

import (
	"errors"
	"net/netip"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// TCP is a TCP connection or listener.
type TCP struct {
	Stream
	// These are remembered for a socket that has yet to be created.
	noDelay          bool
	keepAlive        bool
	keepAliveSeconds int32
}

// NewTCP returns a TCP with no socket. Bind, Connect or Open gives it one.
func (l *Loop) NewTCP() *TCP {
	return &TCP{Stream: Stream{handle: handle{loop: l, kind: TCPKeeper}}}
}

// Bind sets the local address. Port 0 picks a free one.
func (t *TCP) Bind(address netip.AddrPort, options BindOptions) error {
	if err := t.ensureSocket(familyOf(address.Addr())); err != nil {
		return newError("bind", err)
	}
	// Without this a restarted server could not have its port for a minute.
	options.ReuseAddr = true
	return newError("bind", bindInet(t.Fd(), address, options))
}

// Listen calls onConnection in the poll phase with each new connection, which it
// must eventually Close. A shortage of descriptors is not reported: clients wait
// in the backlog until it ends.
func (t *TCP) Listen(backlog int, onConnection func(conn *TCP, err error)) error {
	if err := t.ensureSocket(unix.AF_INET); err != nil {
		return newError("listen", err)
	}
	if !t.active {
		t.kind = TCPServerKeeper
	}
	return newError("listen", t.listen(backlog, adopting(t.loop.NewTCP, onConnection)))
}

// Connect connects to address and then calls done, whatever the outcome. Writes
// made meanwhile are queued.
func (t *TCP) Connect(address netip.AddrPort, done func(err error)) {
	prepare := func() error { return t.ensureSocket(familyOf(address.Addr())) }
	t.connect(toSockaddr(address), prepare, done)
}

func (t *TCP) ensureSocket(family int) error {
	if t.watcher.attached() {
		return nil
	}
	err := t.Stream.ensureSocket(family)
	if err == nil && t.noDelay {
		err = t.SetNoDelay(true)
	}
	if err == nil && t.keepAlive {
		err = t.SetKeepAlive(true, time.Duration(t.keepAliveSeconds)*time.Second)
	}
	return err
}

// SetNoDelay turns Nagle's algorithm off, so that small writes go out at once, or
// back on. Accepted connections inherit the setting from their listener.
func (t *TCP) SetNoDelay(enable bool) error {
	t.noDelay = enable
	if !t.watcher.attached() {
		return nil
	}
	return newError("setsockopt", setFlag(t.Fd(), unix.IPPROTO_TCP, unix.TCP_NODELAY, enable))
}

// SetKeepAlive turns keep-alive probes on or off. They begin after the connection
// has been silent for idle, and ten unanswered ones, a second apart, end it. An
// idle of less than a second leaves all three figures to the system.
func (t *TCP) SetKeepAlive(enable bool, idle time.Duration) error {
	const maxIdleSeconds = 1<<15 - 1
	t.keepAlive, t.keepAliveSeconds = enable, int32(min(idle/time.Second, maxIdleSeconds))
	if !t.watcher.attached() {
		return nil
	}

	err := setFlag(t.Fd(), unix.SOL_SOCKET, unix.SO_KEEPALIVE, enable)
	if enable && t.keepAliveSeconds > 0 {
		for _, option := range [...]struct{ name, value int }{
			{tcpKeepIdle, int(t.keepAliveSeconds)}, {unix.TCP_KEEPINTVL, 1}, {unix.TCP_KEEPCNT, 10},
		} {
			if err == nil {
				err = unix.SetsockoptInt(t.Fd(), unix.IPPROTO_TCP, option.name, option.value)
			}
		}
	}
	return newError("setsockopt", err)
}

// CloseReset is Close, but the peer gets a reset instead of an orderly end. It
// fails with EINVAL, and leaves the connection open, while a Shutdown is in flight.
func (t *TCP) CloseReset(done func()) error {
	if t.writes != nil && t.writes.shuttingDown {
		return newError("reset", syscall.EINVAL)
	}
	// macOS says EINVAL if the peer has reset the connection first.
	err := unix.SetsockoptLinger(t.Fd(), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
	if err != nil && !errors.Is(err, syscall.EINVAL) {
		return newError("reset", err)
	}
	t.Close(done)
	return nil
}

// LocalAddr returns the address that the socket is bound to.
func (t *TCP) LocalAddr() (netip.AddrPort, error) { return localAddr(t.Fd()) }

// PeerAddr returns the address of the other end.
func (t *TCP) PeerAddr() (netip.AddrPort, error) { return peerAddr(t.Fd()) }
