package supervisor

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/gonode/gonode/uv"
)

const (
	// inboxSize bounds the connections that a loop has been dealt and not yet taken.
	inboxSize = 512
	// blockedAfter is how long a turn must last for its loop to be passed over.
	blockedAfter = 100 * time.Millisecond
)

// A listener is a *uv.TCP or a *uv.Pipe.
type listener interface {
	connection
	SetAccepting(accepting bool)
	AcceptBacklog()
}

// A socket deals its connections to the loops in turn. Leaving that to the kernel
// would be uneven, and with SO_REUSEPORT would reset a closing loop's backlog.
type socket struct {
	all    *sockets
	handle interface {
		Fd() int
		Close(done func())
	}
	listener  listener // nil for datagrams, which each loop reads for itself
	address   netip.AddrPort
	path      string
	inherited bool

	leases []*lease
	turn   int
	// waiting holds connections that no loop has room for. While it does, further
	// clients stay in the kernel's backlog.
	waiting []int
	rescue  *uv.Timer
}

// A lease is one server's share of a socket.
type lease struct {
	member *member
	socket *socket
	// inbox passes connections to the member's goroutine, which calls deliver. The
	// supervisor can take them back until then.
	inbox   chan int
	deliver func(fd int)
	// descriptor is the member's own copy of a datagram socket.
	descriptor int
}

func (s *socket) String() string { return cmp.Or(s.path, s.address.String()) }

func (s *socket) accepted(conn interface{ Detach() int }, err error) {
	if err != nil {
		s.all.log("accepting on %v: %v", s, err)
		return
	}
	s.waiting = append(s.waiting, conn.Detach())
	s.deal()
}

func (s *socket) deal() {
	if s.listener == nil {
		return
	}
	for len(s.waiting) > 0 {
		l := s.choose()
		if l == nil {
			break
		}
		l.inbox <- s.waiting[0]
		s.waiting = s.waiting[1:]
		l.member.thread.Realm.Loop.Post(l.takeOne)
		if !s.rescue.Active() {
			s.rescue.Start(blockedAfter, 0)
		}
	}
	s.listener.SetAccepting(len(s.waiting) == 0 && len(s.leases) > 0)
}

// choose returns the next lease that can take a connection, preferring a loop that
// is not blocked, or nil.
func (s *socket) choose() (chosen *lease) {
	// A loop that is on trial gets only what the old code does not listen for.
	hasCurrent := slices.ContainsFunc(s.leases, (*lease).isCurrent)
	start := s.turn
	for step := 1; step <= len(s.leases); step++ {
		at := (start + step) % len(s.leases)
		l := s.leases[at]
		if l.member.state == draining || hasCurrent && !l.isCurrent() || len(l.inbox) == inboxSize {
			continue
		}
		responsive := l.member.meter.lag() < blockedAfter
		if responsive || chosen == nil {
			chosen, s.turn = l, at
		}
		if responsive {
			break
		}
	}
	return chosen
}

func (l *lease) isCurrent() bool { return l.member == l.member.slot.current }

// redistributeFromBlocked deals again what went to a loop that then blocked, if another has
// nothing to do. It goes on until every connection has been taken.
func (s *socket) redistributeFromBlocked() {
	someIdle := slices.ContainsFunc(s.leases, func(l *lease) bool {
		return l.isCurrent() && l.member.state != draining && l.member.meter.lag() == 0
	})
	for _, l := range s.leases {
		if len(l.inbox) > 0 {
			s.rescue.Start(blockedAfter, 0)
			if someIdle && l.member.meter.lag() >= blockedAfter {
				l.takeBack()
			}
		}
	}
	s.deal()
}

// stopAccepting closes the listener, after taking the clients who believe that they
// are connected. Those of an inherited socket wait for the next process instead.
func (s *socket) stopAccepting() {
	if s.listener != nil && !s.inherited {
		s.listener.AcceptBacklog()
	}
	s.handle.Close(nil)
}

// takeOne runs on the member's goroutine.
func (l *lease) takeOne() {
	if l.member.guest.Halted() != nil {
		return
	}
	select {
	case fd := <-l.inbox:
		l.deliver(fd)
	default:
	}
}

func (l *lease) takeBack() {
	for {
		select {
		case fd := <-l.inbox:
			l.socket.waiting = append(l.socket.waiting, fd)
		default:
			return
		}
	}
}

func (l *lease) end() {
	m, s := l.member, l.socket
	isThis := func(other *lease) bool { return other == l }
	m.leases, s.leases = slices.DeleteFunc(m.leases, isThis), slices.DeleteFunc(s.leases, isThis)
	l.takeBack()
	s.deal()
	if s.handle.Fd() < 0 && len(s.leases) == 0 {
		s.all.close(s)
	}
}

// release ends a lease at the script's wish, and closes the socket after the last.
func (l *lease) release() {
	l.end()
	l.member.listenersChanged()
	if s := l.socket; len(s.leases) == 0 && !s.inherited {
		s.all.close(s)
	}
}
