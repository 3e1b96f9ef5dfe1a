package supervisor

import (
	"net/netip"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A place says which listen calls, in different loops, mean the same socket.
type place struct {
	net.Endpoint
	datagrams bool
	// inherited says that the script named a descriptor instead of an Endpoint.
	inherited  bool
	descriptor int
	// ordinal tells apart one loop's several servers on port 0.
	ordinal int
	// private, if set, is the only member that may have the socket.
	private *member
}

func (p place) isEphemeral() bool { return p.Port == 0 && p.Path == "" && !p.inherited }

// sockets holds the sockets that the loops share.
type sockets struct {
	loop    *uv.Loop
	log     func(format string, args ...any)
	byPlace map[place]*socket
	// inherited sockets cannot be opened again, so they are kept even when unused.
	inherited []*socket
	closed    bool
}

// lease gives a member a share in the socket at a place, opening it if need be. The
// member's goroutine is waiting. Endpoint is completed for an error to mention.
func (all *sockets) lease(m *member, at place, endpoint *net.Endpoint, backlog int, deliver func(fd int)) (*lease, error) {
	for m.holds(all.byPlace[at]) {
		at.ordinal++
	}
	s := all.byPlace[at]
	if s == nil {
		var err error
		s, err = all.open(m, at, endpoint, backlog)
		if err != nil {
			return nil, err
		}
		all.byPlace[at] = s
	}

	l := &lease{member: m, socket: s, deliver: deliver}
	if at.datagrams {
		var err error
		l.descriptor, err = uv.Dup(s.handle.Fd())
		if err != nil {
			return nil, err
		}
	} else {
		l.inbox = make(chan int, inboxSize)
	}
	s.leases = append(s.leases, l)
	if at.private == nil {
		m.leases = append(m.leases, l)
		m.listenersChanged()
	} else {
		all.close(s) // The member has its own descriptor, and needs nothing more.
	}
	if all.closed {
		s.stopAccepting()
	}
	s.deal()
	return l, nil
}

func (m *member) holds(s *socket) bool {
	return slices.ContainsFunc(m.leases, func(l *lease) bool { return l.socket == s })
}

func (all *sockets) open(m *member, at place, endpoint *net.Endpoint, backlog int) (*socket, error) {
	r := m.thread.Realm
	if at.datagrams {
		return all.openDatagrams(r.Host, at)
	}
	if s := all.findInherited(m, at); s != nil {
		return s, nil
	}
	if at.inherited {
		if err := r.Host.Permit(jsbind.Descriptors, strconv.Itoa(at.descriptor)); err != nil {
			return nil, err
		}
		return all.inherit(at.descriptor)
	}
	handle, err := net.BindOn(all.loop, r, endpoint)
	if err != nil {
		return nil, err
	}
	s, err := all.listen(handle.(listener), backlog)
	if err == nil && slices.ContainsFunc(all.inherited, func(s *socket) bool { return len(s.leases) == 0 }) {
		all.log("the script listens on %v, which is not among the sockets that were passed in", s)
	}
	return s, err
}

func (all *sockets) openDatagrams(host *jsbind.Host, at place) (*socket, error) {
	address := netip.AddrPortFrom(at.Address, at.Port)
	if err := host.PermitAddress(jsbind.Listen, address); err != nil {
		return nil, err
	}
	udp := all.loop.NewUDP()
	if err := udp.Bind(address, at.BindOptions); err != nil {
		udp.Close(nil)
		return nil, err
	}
	return &socket{all: all, handle: udp}, nil
}

func (all *sockets) listen(handle listener, backlog int) (s *socket, err error) {
	s = &socket{all: all, handle: handle, listener: handle}
	s.rescue = all.loop.NewTimer(s.redistributeFromBlocked)
	switch handle := handle.(type) {
	case *uv.TCP:
		s.address, err = handle.LocalAddr()
		if err == nil {
			err = handle.Listen(backlog, func(c *uv.TCP, err error) { s.accepted(c, err) })
		}
	case *uv.Pipe:
		name, _ := unix.Getsockname(handle.Fd()) // Listen reports a bad descriptor.
		if local, ok := name.(*unix.SockaddrUnix); ok {
			s.path = local.Name
		}
		err = handle.Listen(backlog, func(c *uv.Pipe, err error) { s.accepted(c, err) })
	}
	if err != nil {
		handle.Close(nil)
		return nil, err
	}
	handle.SetAccepting(false)
	return s, nil
}

// inherit takes over a listening socket that the process was started with.
func (all *sockets) inherit(fd int) (*socket, error) {
	var handle listener = all.loop.NewPipe()
	if kind, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE); err != nil || kind != unix.SOCK_STREAM {
		return nil, syscall.EINVAL
	}
	if uv.KindOf(fd) == uv.KindTCP {
		handle = all.loop.NewTCP()
	}
	unix.CloseOnExec(fd)
	if err := handle.Open(fd); err != nil {
		return nil, err
	}
	s, err := all.listen(handle, unix.SOMAXCONN)
	if err == nil {
		s.inherited = true
		all.inherited = append(all.inherited, s)
	}
	return s, err
}

// findInherited matches by descriptor, path or port. Port 0 takes the first free one.
func (all *sockets) findInherited(m *member, at place) *socket {
	for _, s := range all.inherited {
		host := s.address.Addr()
		sameHost := !at.Address.IsValid() || at.Address.IsUnspecified() || host.IsUnspecified() || at.Address == host
		switch {
		case m.holds(s):
		case at.inherited && at.descriptor == s.handle.Fd(),
			at.Path != "" && at.Path == s.path,
			s.address.IsValid() && sameHost && (at.isEphemeral() || at.Port == s.address.Port()):
			return s
		}
	}
	return nil
}

func (all *sockets) close(s *socket) {
	for at, other := range all.byPlace {
		if other == s {
			delete(all.byPlace, at)
		}
	}
	s.handle.Close(nil)
	for _, fd := range s.waiting {
		closeDescriptor(fd)
	}
	s.waiting = nil
}

// closeUnused closes the sockets that no loop wants any more.
func (all *sockets) closeUnused() {
	for _, s := range all.byPlace {
		if !s.inherited && !slices.ContainsFunc(s.leases, func(l *lease) bool { return l.member.state != draining }) {
			all.close(s)
		}
	}
}

func (all *sockets) dealAll() {
	for _, s := range all.byPlace {
		s.deal()
	}
}

func (all *sockets) stopAccepting() {
	all.closed = true
	for _, s := range all.byPlace {
		s.stopAccepting()
	}
}

func (all *sockets) closeAll() {
	for _, s := range all.byPlace {
		all.close(s)
	}
}

func closeDescriptor(fd int) {
	_ = unix.Close(fd) // A socket has no delayed error to report.
}
