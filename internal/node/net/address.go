package net

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func familyName(address netip.Addr) string { return "IPv" + strconv.Itoa(ipaddr.Family(address)) }

// AddressValue makes the { address, family, port } that address() returns.
func AddressValue(r *jsbind.Realm, address netip.AddrPort) *jsbind.Object {
	object := r.NewObject()
	if address.IsValid() {
		jsbind.Set(object, "address", r.String(address.Addr().String()))
		jsbind.Set(object, "family", r.String(familyName(address.Addr())))
		jsbind.Set(object, "port", r.Int(int(address.Port())))
	}
	return object
}

// AddressError is the error of a call that involved an address, such as
// "connect ECONNREFUSED 127.0.0.1:80". A port of zero is left out.
func AddressError(r *jsbind.Realm, call string, err error, address string, port int) *jsbind.Object {
	return addressError(r, call, err, " ", address, port)
}

func addressError(r *jsbind.Realm, call string, err error, separator, address string, port int) *jsbind.Object {
	if refusal, ok := errors.AsType[*jsbind.AccessError](err); ok {
		return refusal.JSValue(r).(*jsbind.Object)
	}
	errno, where := uv.ErrnoOf(err), address
	if port > 0 {
		where += ":" + strconv.Itoa(port)
	}
	object := r.SystemError(errno, call, strings.TrimSpace(call+" "+uv.ErrnoName(errno)+separator+where))
	jsbind.Define(object, "address", r.String(address))
	if port != 0 {
		jsbind.Define(object, "port", r.Int(port))
	}
	return object
}

// endpointNames remembers a connection's addresses, which outlast its handle.
type endpointNames struct{ local, peer netip.AddrPort }

// LocalAddr returns the socket's own address, if it has one.
func (s *Socket) LocalAddr() netip.AddrPort {
	tcp := s.tcp()
	if tcp == nil {
		return netip.AddrPort{}
	}
	if !s.names.local.IsValid() || s.dial != nil {
		s.names.local, _ = tcp.LocalAddr()
	}
	return s.names.local
}

// PeerAddr returns the address of the other end, if it is known.
func (s *Socket) PeerAddr() netip.AddrPort {
	if tcp := s.tcp(); tcp != nil && !s.names.peer.IsValid() && s.dial == nil {
		s.names.peer, _ = tcp.PeerAddr()
	}
	return s.names.peer
}

func (m *module) addAddresses() {
	r, class := m.realm, m.socket
	class.Method("address", 0, func(s *Socket, _ jsbind.Call) jsbind.Value { return AddressValue(r, s.LocalAddr()) })
	class.Method("_getpeername", 0, func(s *Socket, _ jsbind.Call) jsbind.Value { return AddressValue(r, s.PeerAddr()) })
	side := func(prefix string, get func(*Socket) netip.AddrPort) {
		part := func(name string, pick func(netip.AddrPort) jsbind.Value) {
			class.Field(prefix+name, func(s *Socket) jsbind.Value {
				if address := get(s); address.IsValid() {
					return pick(address)
				}
				return jsbind.Undefined
			})
		}
		part("Address", func(a netip.AddrPort) jsbind.Value { return r.String(a.Addr().String()) })
		part("Family", func(a netip.AddrPort) jsbind.Value { return r.String(familyName(a.Addr())) })
		part("Port", func(a netip.AddrPort) jsbind.Value { return r.Int(int(a.Port())) })
	}
	side("local", (*Socket).LocalAddr)
	side("remote", (*Socket).PeerAddr)
}
