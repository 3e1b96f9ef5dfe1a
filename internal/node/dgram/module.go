package dgram

import (
	"net/netip"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Module builds node:dgram.
func Module(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[socket](r, jsbind.ClassSpec{
		Name: "Socket", Length: 2, Parent: events.Constructor(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			newSocket(r, this, c)
			diagnostics.Announce(r, "udp.socket", diagnostics.Field{Name: "socket", Value: this})
		},
	})
	addLifeCycle(r, class)
	addOptions(r, class)
	addMulticast(r, class)

	exports := r.NewObject()
	jsbind.Define(exports, "Socket", class.Constructor)
	r.Method(exports, "createSocket", 2, func(c jsbind.Call) jsbind.Value { return r.Construct(class.Constructor, c.Arguments...) })
	return exports
}

func addLifeCycle(r *jsbind.Realm, class *jsbind.Class[socket]) {
	method := func(name string, chains bool, body func(*socket, jsbind.Call)) {
		class.Method(name, 0, func(s *socket, c jsbind.Call) jsbind.Value {
			body(s, c)
			if chains {
				return c.This
			}
			return nil
		})
	}
	method("bind", true, (*socket).bind)
	method("connect", false, (*socket).connect)
	method("send", false, (*socket).send)
	method("sendto", false, (*socket).sendTo)
	method("close", true, func(s *socket, c jsbind.Call) { s.close(c.Argument(0)) })
	method("disconnect", false, func(s *socket, _ jsbind.Call) {
		s.check("connect", s.checkConnected().Disconnect())
		s.connected = notStarted
	})
	for name, apply := range map[string]func(*uv.UDP){"ref": (*uv.UDP).Ref, "unref": (*uv.UDP).Unref} {
		method(name, true, func(s *socket, _ jsbind.Call) {
			if s.handle != nil {
				apply(s.handle)
			}
		})
	}
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(s *socket, _ jsbind.Call) jsbind.Value {
		return r.Async(func(d *jsbind.Deferred) {
			if s.handle == nil {
				d.Resolve(nil)
				return
			}
			events.Once(r, s.Object, "close", func([]jsbind.Value) { d.Resolve(nil) })
			s.close(nil)
		})
	})
	class.Method("address", 0, func(s *socket, _ jsbind.Call) jsbind.Value {
		address, err := s.open().LocalAddr()
		s.check("getsockname", err)
		return net.AddressValue(r, address)
	})
	class.Method("remoteAddress", 0, func(s *socket, _ jsbind.Call) jsbind.Value {
		address, err := s.checkConnected().PeerAddr()
		s.check("getpeername", err)
		return net.AddressValue(r, address)
	})
	// child_process finds a socket's descriptor here.
	class.Field("_handle", func(s *socket) jsbind.Value {
		if s.handle == nil {
			return jsbind.Null
		}
		view := r.NewObject()
		jsbind.Define(view, "fd", r.Int(s.handle.Fd()))
		return view
	})
}

type bufferKind struct {
	option, method, call string
	id                   int
}

var bufferKinds = []bufferKind{
	{"recvBufferSize", "RecvBufferSize", "uv_recv_buffer_size", syscall.SO_RCVBUF},
	{"sendBufferSize", "SendBufferSize", "uv_send_buffer_size", syscall.SO_SNDBUF},
}

func (s *socket) checkBuffer(kind bufferKind, err error) {
	if err != nil {
		panic(s.Realm.SystemFailure("ERR_SOCKET_BUFFER_SIZE", "Could not get or set buffer size", kind.call, uv.ErrnoOf(err)))
	}
}

func (s *socket) setBufferSize(kind bufferKind, value jsbind.Value) {
	size := value.ToInteger()
	if !goja.IsNumber(value) || value.ToFloat() != float64(uint32(size)) {
		panic(s.Realm.TypeError("ERR_SOCKET_BAD_BUFFER_SIZE", "Buffer size must be a positive integer"))
	}
	if size != int64(int32(size)) {
		s.checkBuffer(kind, syscall.EINVAL)
	}
	s.checkBuffer(kind, syscall.SetsockoptInt(s.open().Fd(), syscall.SOL_SOCKET, kind.id, int(size)))
}

func addOptions(r *jsbind.Realm, class *jsbind.Class[socket]) {
	for _, kind := range bufferKinds {
		class.Method("set"+kind.method, 1, func(s *socket, c jsbind.Call) jsbind.Value {
			s.setBufferSize(kind, c.Argument(0))
			return nil
		})
		class.Method("get"+kind.method, 0, func(s *socket, _ jsbind.Call) jsbind.Value {
			size, err := syscall.GetsockoptInt(s.open().Fd(), syscall.SOL_SOCKET, kind.id)
			s.checkBuffer(kind, err)
			return r.Int(size)
		})
	}
	for name, set := range map[string]func(*uv.UDP, bool) error{
		"setBroadcast": (*uv.UDP).SetBroadcast, "setMulticastLoopback": (*uv.UDP).SetMulticastLoopback,
	} {
		class.Method(name, 1, func(s *socket, c jsbind.Call) jsbind.Value {
			s.check(name, set(s.open(), c.Argument(0).ToBoolean()))
			return c.Argument(0)
		})
	}
	for name, set := range map[string]func(*uv.UDP, int) error{"setTTL": (*uv.UDP).SetTTL, "setMulticastTTL": (*uv.UDP).SetMulticastTTL} {
		class.Method(name, 1, func(s *socket, c jsbind.Call) jsbind.Value {
			s.check(name, set(s.open(), int(r.CheckNumber(c.Argument(0), "ttl"))))
			return c.Argument(0)
		})
	}
	class.Method("getSendQueueCount", 0, func(s *socket, _ jsbind.Call) jsbind.Value {
		count, _ := s.open().SendQueue()
		return r.Int(count)
	})
	class.Method("getSendQueueSize", 0, func(s *socket, _ jsbind.Call) jsbind.Value {
		_, size := s.open().SendQueue()
		return r.Int(size)
	})
}

// address parses an argument of the named method. Undefined gives the zero address.
func (s *socket) address(method string, value jsbind.Value) netip.Addr {
	address, ok := ipaddr.Parse(value.String())
	if !ok && !jsbind.IsUndefined(value) {
		s.check(method, syscall.EINVAL)
	}
	return address
}

func addMulticast(r *jsbind.Realm, class *jsbind.Class[socket]) {
	class.Method("setMulticastInterface", 1, func(s *socket, c jsbind.Call) jsbind.Value {
		handle := s.open()
		r.CheckString(c.Argument(0), "interfaceAddress")
		s.check("setMulticastInterface", handle.SetMulticastInterface(s.address("setMulticastInterface", c.Argument(0))))
		return nil
	})
	for verb, change := range map[string]func(*uv.UDP, netip.Addr, netip.Addr) error{"add": (*uv.UDP).JoinGroup, "drop": (*uv.UDP).LeaveGroup} {
		name, specific := verb+"Membership", verb+"SourceSpecificMembership"
		class.Method(name, 2, func(s *socket, c jsbind.Call) jsbind.Value {
			handle := s.open()
			if !c.Argument(0).ToBoolean() {
				panic(r.MissingArgs("multicastAddress"))
			}
			group := s.address(name, c.Argument(0))
			r.Check(r.Host.PermitAddress(jsbind.Listen, netip.AddrPortFrom(group, 0)))
			s.check(name, change(handle, group, s.address(name, c.Argument(1))))
			return nil
		})
		class.Method(specific, 3, func(s *socket, c jsbind.Call) jsbind.Value {
			s.open()
			r.CheckString(c.Argument(0), "sourceAddress")
			r.CheckString(c.Argument(1), "groupAddress")
			s.address(specific, c.Argument(0))
			s.address(specific, c.Argument(1))
			panic(r.Unsupported("socket." + specific))
		})
	}
}
