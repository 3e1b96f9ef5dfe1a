package dgram

import (
	"net/netip"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Binder finds the sockets of a realm that shares them with other processes. It
// must answer each request once, inside a callback, with Grant or Refuse.
type Binder func(request BindRequest)

// SetBinder sends a realm's later bind calls to binder, unless they are exclusive.
func SetBinder(r *jsbind.Realm, binder Binder) {
	*jsbind.Shared(r, func(*Binder, *jsbind.Realm) {}) = binder
}

// A BindRequest is one call of bind.
type BindRequest struct {
	Socket  *jsbind.Object
	Address netip.AddrPort
	Options uv.BindOptions

	socket *socket
}

// Grant gives the socket a bound descriptor. Released is called when that is closed.
func (q BindRequest) Grant(fd int, released func()) {
	s := q.socket
	var err error
	if s.handle != nil {
		err = s.handle.Open(fd)
		if err == nil {
			s.released = released
			s.listen()
			return
		}
	}
	_ = uv.File(fd).Close() // It was never used.
	released()
	q.Refuse(err)
}

// Refuse makes the socket emit an error, unless it has been closed.
func (q BindRequest) Refuse(cause error) {
	if q.socket.handle != nil {
		q.socket.finishBind(q.Address, cause)
	}
}
