package net

import (
	"net/netip"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Binder finds the sockets that a realm's servers listen on, when those are
// shared with other loops or processes. It must answer each request once, on the
// loop and inside a callback, either at once or later: with Grant, Refuse or
// BindAlone. Checking Host.Permit is its job, unless it uses Bind or BindAlone.
type Binder func(request *BindRequest)

// SetBinder sends every later listen call of a realm to binder. It is cheap: it
// does not load node:net.
func SetBinder(r *jsbind.Realm, binder Binder) {
	*jsbind.Shared(r, func(*Binder, *jsbind.Realm) {}) = binder
}

// A DescriptorBinder is a Binder for listen({ fd }). The request has no Endpoint.
type DescriptorBinder func(request *BindRequest, fd int)

// SetDescriptorBinder is SetBinder for a DescriptorBinder.
func SetDescriptorBinder(r *jsbind.Realm, binder DescriptorBinder) {
	*jsbind.Shared(r, func(*DescriptorBinder, *jsbind.Realm) {}) = binder
}

// MayServe reports whether a realm has loaded net.Server, on which every server is built.
func MayServe(r *jsbind.Realm) bool {
	m := jsbind.Existing[module](r)
	return m != nil && m.mayServe
}

// A BindRequest is one call of listen.
type BindRequest struct {
	Server   *Server
	Endpoint Endpoint
	Backlog  int
	// Exclusive is the option of that name: the script does not want to share.
	Exclusive bool

	attempt int
	context *jsbind.Context
	granted *sharedHandle
}

// A Lease is a server's share of a listening socket.
type Lease struct {
	// Handle is a bound socket on the server's loop, which the server accepts from
	// and closes. If it is nil, connections come through BindRequest.Deliver.
	Handle Transport
	// Address is what the server reports as its own, unless it is on a Unix socket.
	Address netip.AddrPort
	// Released, if set, is called when the server stops listening.
	Released func()
}

// A sharedHandle stands for a Lease as a server's handle.
type sharedHandle struct {
	Transport
	lease Lease
	alive *uv.Async // keeps the loop alive, as a listening socket would
}

func (h *sharedHandle) Ref()         { h.alive.Ref() }
func (h *sharedHandle) Unref()       { h.alive.Unref() }
func (h *sharedHandle) HasRef() bool { return h.alive.HasRef() }

func (h *sharedHandle) Close(done func()) {
	if h.alive.Closing() {
		return
	}
	h.alive.Close(nil)
	h.Transport.Close(done)
	if h.lease.Released != nil {
		h.lease.Released()
	}
}

func (s *Server) newBindRequest(backlog int, endpoint Endpoint) *BindRequest {
	return &BindRequest{
		Server: s, Endpoint: endpoint, Backlog: backlog, Exclusive: s.exclusive,
		attempt: s.attempt, context: s.Realm.Context(),
	}
}

func (s *Server) requestBinding(backlog int, endpoint Endpoint) {
	request := s.newBindRequest(backlog, endpoint)
	if binder := jsbind.Existing[Binder](s.Realm); binder != nil {
		(*binder)(request)
	} else {
		request.BindAlone()
	}
}

// stale reports whether the script has called close or listen since it asked.
func (q *BindRequest) stale() bool { return q.attempt != q.Server.attempt }

// BindAlone gives the server a socket of its own, as if there were no Binder.
func (q *BindRequest) BindAlone() {
	if q.stale() {
		return
	}
	if handle, err := Bind(q.Server.Realm, &q.Endpoint); err != nil {
		q.Refuse(err)
	} else {
		q.Server.serve(handle, q.Backlog, q.Endpoint)
	}
}

// Refuse makes the server emit an error, which mentions q.Endpoint.
func (q *BindRequest) Refuse(cause error) {
	if !q.stale() {
		q.Server.Realm.WithContext(q.context, func() { q.Server.failToListen(cause, q.Endpoint) })
	}
}

// Report is Refuse for an error that is already worded.
func (q *BindRequest) Report(failure jsbind.Value) {
	if !q.stale() {
		q.Server.Realm.WithContext(q.context, func() { q.Server.Emit("error", failure) })
	}
}

// Grant makes the server listen. If it has been closed meanwhile, the lease is
// released at once.
func (q *BindRequest) Grant(lease Lease) {
	r := q.Server.Realm
	q.granted = &sharedHandle{Transport: lease.Handle, lease: lease, alive: r.Loop.NewAsync(func() {})}
	if lease.Handle == nil {
		q.granted.Transport = r.Loop.NewPipe()
	}
	q.granted.Transport.Unref()
	if q.stale() {
		q.granted.Close(nil)
		return
	}
	r.WithContext(q.context, func() { q.Server.serve(q.granted, q.Backlog, q.Endpoint) })
}

// Listening reports whether the lease was granted and has not been released.
func (q *BindRequest) Listening() bool { return q.granted != nil && !q.granted.alive.Closing() }

// Deliver hands a connection to a server that is Listening. It may be called
// straight from the loop.
func (q *BindRequest) Deliver(connection Transport) {
	if tcp, ok := connection.(*uv.TCP); ok && q.Server.settings.noDelay {
		_ = tcp.SetNoDelay(true) // It fails only if the peer has gone, which reading reports.
	}
	q.Server.Realm.Enter(q.context, func() { q.Server.accept(connection) })
}
