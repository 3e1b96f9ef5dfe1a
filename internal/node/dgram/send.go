package dgram

import (
	"errors"
	"net/netip"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

func (s *socket) appendPart(data []byte, part, whole jsbind.Value, name string) []byte {
	if text, ok := part.(goja.String); ok {
		return encoding.UTF8.Append(data, text)
	}
	bytes, ok := s.Realm.Bytes(part)
	if !ok {
		panic(s.Realm.InvalidArgType(name, whole, "Buffer", "TypedArray", "DataView", "string"))
	}
	return append(data, bytes...)
}

// message copies a buffer, a string or a list of them.
func (s *socket) message(value jsbind.Value) (data []byte) {
	if !jsbind.IsArray(value) {
		return s.appendPart(nil, value, value, "buffer")
	}
	for _, part := range s.Realm.CheckArray(value, "buffer") {
		data = s.appendPart(data, part, value, "buffer list arguments")
	}
	return data
}

func (s *socket) slice(value, offsetValue, lengthValue jsbind.Value) []byte {
	data := s.appendPart(nil, value, value, "buffer")
	offset, length := int(uint32(offsetValue.ToInteger())), int(uint32(lengthValue.ToInteger()))
	outside := func(name string) jsbind.Value {
		return s.Realm.RangeError("ERR_BUFFER_OUT_OF_BOUNDS", "%q is outside of buffer bounds", name)
	}
	if offset > len(data) {
		panic(outside("offset"))
	}
	if offset+length > len(data) {
		panic(outside("length"))
	}
	return data[offset : offset+length]
}

// send takes (message, [offset, length], [port], [address], [callback]).
func (s *socket) send(c jsbind.Call) {
	r, connected := s.Realm, s.connected == complete
	sliced := c.Argument(4).ToBoolean() || c.Argument(3).ToBoolean() && !jsbind.IsFunction(c.Argument(3))
	if connected {
		sliced = goja.IsNumber(c.Argument(2))
	}
	var data []byte
	rest := jsbind.Call{Arguments: jsbind.Rest(c, 1)}
	if sliced {
		data, rest.Arguments = s.slice(c.Argument(0), c.Argument(1), c.Argument(2)), jsbind.Rest(c, 3)
	}
	callback, ok := jsbind.AsFunc(rest.Argument(max(len(rest.Arguments)-1, 0)))
	if ok {
		rest.Arguments = rest.Arguments[:len(rest.Arguments)-1]
	}
	destination := c.Argument(3).ToBoolean() || c.Argument(4).ToBoolean()
	if sliced {
		destination = rest.Argument(0).ToBoolean() || rest.Argument(1).ToBoolean()
	}
	if connected && destination {
		panic(alreadyConnected(r))
	}
	if !sliced {
		data = s.message(c.Argument(0))
	}
	if connected {
		s.transmit(data, netip.AddrPort{}, callback)
		return
	}

	port, host := r.CheckPort(rest.Argument(0), "Port", false), rest.Argument(1)
	if !jsbind.IsNullish(host) {
		r.CheckString(host, "address")
	}
	s.open()
	s.whenBound(func() {
		s.lookUp(host, "127.0.0.1", "::1", func(address netip.Addr, failure jsbind.Value) {
			to := netip.AddrPortFrom(address, port)
			if failure == nil {
				failure = s.admit(to)
			}
			switch {
			case failure == nil:
				s.transmit(data, to, callback)
			case callback.Valid():
				r.NextTickCall(callback, failure)
			default:
				r.NextTick(func() { s.Emit("error", failure) })
			}
		})
	})
}

func (s *socket) transmit(data []byte, to netip.AddrPort, callback jsbind.Func) {
	r, context := s.Realm, s.Realm.Context()
	report := func(err error) {
		switch {
		case !callback.Valid(): // A datagram may always be lost.
		case err != nil && to.IsValid():
			callback.Call(jsbind.Undefined, net.AddressError(r, "send", err, to.Addr().String(), int(to.Port())))
		case err != nil:
			callback.Call(jsbind.Undefined, net.CallError(r, "send", err))
		default:
			callback.Call(jsbind.Undefined, jsbind.Null, r.Int(len(data)))
		}
	}
	if err := s.open().TrySend(to, data); errors.Is(err, syscall.EAGAIN) {
		s.handle.Send(func(err error) { r.Enter(context, func() { report(err) }) }, to, data)
	} else {
		r.NextTick(func() { report(err) })
	}
}

// sendTo is the old form of send, in which nothing is optional.
func (s *socket) sendTo(c jsbind.Call) {
	for i, name := range []string{"offset", "length", "port"} {
		s.Realm.CheckNumber(c.Argument(i+1), name)
	}
	s.Realm.CheckString(c.Argument(4), "address")
	s.send(c)
}
