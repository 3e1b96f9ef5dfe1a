package cluster

import (
	"net/netip"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A socket is one that the primary has bound for its workers.
type socket struct {
	place   place
	address netip.AddrPort
	handle  interface {
		Fd() int
		Close(done func())
	}
	leases int
	// ticketKeys are those of the first TLS server to ask. With the same keys, any worker can resume a session.
	ticketKeys []byte

	// deals says that the primary accepts. Connections then wait for idle leases.
	deals   bool
	waiting []net.Transport
	idle    []*lease
}

type leaseID struct {
	worker *worker
	number int
}

// A lease is one server's share of a socket.
type lease struct {
	leaseID
	socket *socket
	// offered is the connection that the worker has yet to answer for. With one at a
	// time, a busy worker is passed over.
	offered net.Transport
}

func (p *primary) bind(w *worker, request message) {
	if w.leaving() || !w.connected() {
		return
	}
	reply := message{Action: actBound, Lease: request.Lease}
	s := p.sockets[request.Place]
	if s == nil {
		s = &socket{place: request.Place, ticketKeys: request.TicketKeys}
		if err := p.open(s, request.Backlog); err != nil {
			reply.Errno = uv.ErrnoOf(err)
			w.send(reply, noDescriptor)
			return
		}
		p.sockets[s.place] = s
	}

	held := &lease{leaseID: leaseID{w, request.Lease}, socket: s}
	p.leases[held.leaseID] = held
	s.leases++
	reply.Address, reply.TicketKeys = s.address, s.ticketKeys
	if s.deals {
		w.send(reply, noDescriptor)
		held.answered(false)
	} else {
		reply.Shared = true
		if !w.trySend(reply, s.handle.Fd()) {
			w.send(reply, noDescriptor)
		}
	}
}

func bindStream(r *jsbind.Realm, at place) (net.Transport, error) {
	if at.Inherited {
		if kind := uv.KindOf(at.FD); kind != uv.KindTCP && kind != uv.KindPipe {
			return nil, syscall.EINVAL
		}
		return net.OpenDescriptor(r, at.FD)
	}
	// The name of a Unix socket is limited to about a hundred bytes.
	if relative, err := filepath.Rel(r.Host.Dir, at.Path); err == nil && len(relative) < len(at.Path) {
		at.Path = relative
	}
	return net.Bind(r, &at.Endpoint)
}

func (p *primary) open(s *socket, backlog int) error {
	r := p.Realm
	if s.place.Datagrams != "" {
		return s.openDatagrams(r)
	}
	handle, err := bindStream(r, s.place)
	if err != nil {
		return err
	}

	s.handle, s.deals = handle, p.policy == scheduleRoundRobin
	accepted := func(connection net.Transport, err error) {
		if err == nil {
			s.waiting = append(s.waiting, connection)
			r.Enter(nil, s.deal)
		}
	}
	switch listener := handle.(type) {
	case *uv.TCP:
		s.address, err = listener.LocalAddr()
		if err == nil && s.deals {
			err = listener.Listen(backlog, func(c *uv.TCP, err error) { accepted(c, err) })
		}
	case *uv.Pipe:
		if s.deals {
			err = listener.Listen(backlog, func(c *uv.Pipe, err error) { accepted(c, err) })
		}
	}
	if err != nil {
		handle.Close(nil)
	}
	return err
}

func (s *socket) openDatagrams(r *jsbind.Realm) error {
	address := netip.AddrPortFrom(s.place.Address, s.place.Port)
	if err := r.Host.PermitAddress(jsbind.Listen, address); err != nil {
		return err
	}
	handle := r.Loop.NewUDP()
	err := handle.Bind(address, s.place.BindOptions)
	if err == nil {
		s.address, err = handle.LocalAddr()
	}
	s.handle = handle
	if err != nil {
		handle.Close(nil)
	}
	return err
}

func (s *socket) deal() {
	for len(s.waiting) > 0 && len(s.idle) > 0 {
		next, connection := s.idle[0], s.waiting[0]
		s.waiting = s.waiting[1:]
		if next.worker.trySend(message{Action: actConnection, Lease: next.number}, connection.Fd()) {
			next.offered, s.idle = connection, s.idle[1:]
		} else {
			connection.Close(nil) // Its descriptor makes room for sending the next.
		}
	}
}

// answered settles the connection on offer, if any, and makes the lease idle.
func (l *lease) answered(refused bool) {
	s := l.socket
	if l.offered != nil && refused {
		s.waiting = append(s.waiting, l.offered)
	} else if l.offered != nil {
		l.offered.Close(nil)
	}
	l.offered, s.idle = nil, append(s.idle, l)
	s.deal()
}

// release ends a lease. A connection that is on offer goes to another worker: had
// this one taken it, it would have said so first.
func (p *primary) release(id leaseID) {
	held := p.leases[id]
	if held == nil {
		return
	}
	s := held.socket
	delete(p.leases, id)
	s.idle = slices.DeleteFunc(s.idle, func(other *lease) bool { return other == held })
	if held.offered != nil {
		s.waiting = slices.Insert(s.waiting, 0, held.offered)
	}
	s.leases--
	if s.leases > 0 {
		s.deal()
		return
	}
	delete(p.sockets, s.place)
	s.handle.Close(nil)
	for _, connection := range s.waiting {
		connection.Close(nil)
	}
}

// releaseAll ends the leases of a worker that is going. That may well have taken
// what is on offer, so nobody else may get it.
func (p *primary) releaseAll(w *worker) {
	for id, held := range p.leases {
		if id.worker != w {
			continue
		}
		if held.offered != nil {
			held.offered.Close(nil)
			held.offered = nil
		}
		p.release(id)
	}
}
