package uv

import (
	"maps"
	"net/netip"
	"slices"
	"syscall"
)

// An endpoint is the address of a TCP socket, or the name of a Unix one.
type endpoint struct {
	address netip.AddrPort
	name    string
}

func endpointOf(address syscall.Sockaddr) endpoint {
	if local, isLocal := address.(*syscall.SockaddrUnix); isLocal {
		return endpoint{name: local.Name}
	}
	inet := fromSockaddr(address)
	return endpoint{address: netip.AddrPortFrom(inet.Addr().Unmap(), inet.Port())}
}

// A route names a connection. Unix clients have no names, so several may share one.
type route struct{ client, server endpoint }

// reaches reports whether a listener on this machine receives the route's connection.
func (r route) reaches(listener endpoint) bool {
	to, bound := r.server.address, listener.address
	isLocal := to.Addr().IsLoopback() || to.Addr() == r.client.address.Addr()
	return r.server == listener || bound.Addr().IsUnspecified() && bound.Port() == to.Port() && isLocal
}

// A knownSocket is an open stream socket that has a peer, or listens.
type knownSocket struct {
	stream *Stream
	local  endpoint
	// own is set for a listener, and for each end of a connection to one.
	own bool
	// peer is the other end, once that has been accepted.
	peer *knownSocket

	// sent and received count bytes. failure is what ended a read that had some to return first.
	sent, received int
	failure        syscall.Errno
}

// isOwnTCP picks the sockets that need help. Unix ones deliver at once, into buffers of a fixed size.
func (k *knownSocket) isOwnTCP() bool { return k != nil && k.own && k.local.address.IsValid() }

// ownSockets tells the connections whose two ends are in one loop from the rest.
type ownSockets struct {
	known map[*Stream]*knownSocket
	// unaccepted holds the clients that wait in a listener's queue, oldest first.
	unaccepted map[route][]*knownSocket
}

func (l *Loop) socketStreams() (streams []*Stream) {
	for _, w := range l.watchers.byFD {
		if w == nil {
			continue
		}
		if owner, isStream := w.owner.(*streamOwner); isStream && owner.socket {
			streams = append(streams, (*Stream)(owner))
		}
	}
	return streams
}

// settle meets the loop's new sockets, and waits until each of its own that should be readable is.
func (o *ownSockets) settle(l *Loop) {
	maps.DeleteFunc(o.known, func(s *Stream, _ *knownSocket) bool { return s.closing })
	awaitLoopback()
	streams := l.socketStreams()
	slices.SortFunc(streams, func(a, b *Stream) int { return int(a.watcher.tag) - int(b.watcher.tag) })
	for _, s := range streams {
		if s.listener != nil && o.known[s] == nil {
			local, _ := syscall.Getsockname(s.Fd()) // A listener has an address.
			o.known[s] = &knownSocket{stream: s, local: endpointOf(local), own: true}
		}
	}
	for _, s := range streams {
		if o.known[s] == nil {
			o.meet(s)
		}
	}

	streams = slices.DeleteFunc(streams, func(s *Stream) bool { return !o.known[s].isOwnTCP() })
	for _, s := range streams {
		hurry(s.Fd())
	}
	for _, s := range streams {
		o.known[s].awaitArrival()
		o.known[s].watchForRoom()
	}
}

// meet classifies a connection. A client is always met at least one poll before it is accepted.
func (o *ownSockets) meet(s *Stream) {
	remote, err := syscall.Getpeername(s.Fd())
	if err != nil {
		return // It is not connected yet.
	}
	local, _ := syscall.Getsockname(s.Fd())
	known := &knownSocket{stream: s, local: endpointOf(local)}
	o.known[s] = known

	inward := route{client: endpointOf(remote), server: known.local}
	if clients := o.unaccepted[inward]; len(clients) > 0 {
		known.own, known.peer, o.unaccepted[inward] = true, clients[0], clients[1:]
		if len(clients) == 1 {
			delete(o.unaccepted, inward)
		}
		known.peer.peer = known
		return
	}
	outward := route{client: known.local, server: endpointOf(remote)}
	for other, socket := range o.known {
		if other.listener != nil && outward.reaches(socket.local) {
			known.own = true
			o.unaccepted[outward] = append(o.unaccepted[outward], known)
			return
		}
	}
}

// retainers counts the ways in which the loop's own sockets keep it alive.
func (o *ownSockets) retainers() (count int) {
	for s, known := range o.known {
		if !known.own {
			continue
		}
		for _, retains := range []bool{s.active && !s.unreferenced, s.onConnect != nil, s.writes != nil && s.writes.shuttingDown} {
			if retains {
				count++
			}
		}
		if s.writes != nil {
			count += len(s.writes.requests.items())
		}
	}
	return count
}
