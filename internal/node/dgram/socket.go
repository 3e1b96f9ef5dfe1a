// Package dgram owns node:dgram, on the loop's UDP handle.
package dgram

import (
	"bytes"
	"net/netip"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// progress is how far a bind or a connect has come.
type progress int

const (
	notStarted progress = iota
	underWay
	complete
)

type socket struct {
	*events.Emitter
	handle  *uv.UDP // nil once closed
	options jsbind.Value
	ipv6    bool

	exclusive bool   // the option of bind
	released  func() // tells a Binder of the close

	bound, connected progress
	waiting          []func() // for the bind to finish
}

func newSocket(r *jsbind.Realm, this *jsbind.Object, c jsbind.Call) {
	kind, options := c.Argument(0), jsbind.Undefined
	if _, ok := kind.(*jsbind.Object); ok {
		kind, options = jsbind.Get(kind, "type"), kind
	}
	if lookup := jsbind.Get(options, "lookup"); !jsbind.IsUndefined(lookup) {
		r.CheckFunc(lookup, "lookup")
	}
	if !goja.IsString(kind) || kind.String() != "udp4" && kind.String() != "udp6" {
		panic(r.TypeError("ERR_SOCKET_BAD_TYPE", "Bad socket type specified. Valid types are: udp4, udp6"))
	}
	signal := r.CheckSignal(jsbind.Get(options, "signal"), "options.signal")
	s := &socket{Emitter: events.Own(r, this), handle: r.Loop.NewUDP(), options: options, ipv6: kind.String() == "udp6"}
	s.handle.SetOwner(this)
	jsbind.Attach(this, s)
	jsbind.Define(this, "type", kind)
	if listener, ok := jsbind.AsFunc(c.Argument(1)); ok {
		events.OnFunc(r, this, "message", listener)
	}
	if events.Aborted(signal) {
		s.close(nil)
	} else if signal != nil {
		stop := events.OnAbort(r, signal, func() {
			if s.handle != nil {
				s.close(nil)
			}
		})
		events.Once(r, this, "close", func([]jsbind.Value) { stop() })
	}
}

func (s *socket) option(name string) jsbind.Value { return jsbind.Get(s.options, name) }

// open returns the handle, or throws if the socket is closed.
func (s *socket) open() *uv.UDP {
	if s.handle == nil {
		panic(s.Realm.Error("ERR_SOCKET_DGRAM_NOT_RUNNING", "Not running"))
	}
	return s.handle
}

// lookUp finds a host, or else the default one. Nothing is called after a close.
func (s *socket) lookUp(host jsbind.Value, v4Default, v6Default string, done func(netip.Addr, jsbind.Value)) {
	r, family := s.Realm, 4
	if s.ipv6 {
		family, v4Default = 6, v6Default
	}
	given := jsbind.Truthy(host)
	if !given {
		host = r.String(v4Default)
	}
	finish := func(text, failure jsbind.Value) {
		address, ok := ipaddr.Parse(text.String())
		if failure == nil && (!ok || address.Is6() != s.ipv6) {
			failure = net.AddressError(r, "send", syscall.EINVAL, text.String(), 0)
		}
		if s.handle != nil {
			done(address, failure)
		}
	}
	lookup, custom := jsbind.AsFunc(s.option("lookup"))
	if _, literal := ipaddr.Parse(host.String()); given && literal && !custom {
		r.NextTick(func() { finish(host, nil) }) // as dns.lookup would
		return
	}
	if !custom {
		lookup = r.CheckFunc(jsbind.Export("dns", "lookup")(r), "lookup")
	}
	lookup.Call(jsbind.Undefined, host, r.Int(family), r.NewFunc(func(c jsbind.Call) jsbind.Value {
		finish(c.Argument(1), stream.AsError(c.Argument(0)))
		return jsbind.Undefined
	}).Object)
}

func (s *socket) bind(c jsbind.Call) {
	r, handle := s.Realm, s.open()
	if s.bound != notStarted {
		panic(r.Error("ERR_SOCKET_ALREADY_BOUND", "Socket is already bound"))
	}
	s.bound = underWay
	if callback, ok := jsbind.AsFunc(c.Argument(max(len(c.Arguments)-1, 0))); ok {
		var both events.Group
		both.Add(events.On(r, s.Object, "error", func([]jsbind.Value) { both.Remove() }),
			events.On(r, s.Object, "listening", func([]jsbind.Value) {
				both.Remove()
				callback.Call(s.Object)
			}))
	}
	port, host := c.Argument(0), c.Argument(1)
	if _, ok := port.(*jsbind.Object); ok && !jsbind.IsFunction(port) {
		if fd := jsbind.Get(port, "fd"); goja.IsNumber(fd) && fd.ToInteger() > 0 {
			s.bound = notStarted
			r.Check(r.Host.Permit(jsbind.Descriptors, fd.String()))
			if kind := uv.KindOf(int(fd.ToInteger())); kind != uv.KindUDP {
				panic(r.TypeError("ERR_INVALID_FD_TYPE", "Unsupported fd type: %s", kind))
			}
			s.check("open", handle.Open(int(fd.ToInteger())))
			s.listen()
			return
		}
		s.exclusive = jsbind.Get(port, "exclusive").ToBoolean()
		port, host = jsbind.Get(port, "port"), jsbind.Get(port, "address")
	}
	if jsbind.IsFunction(host) {
		host = nil
	}
	s.bindTo(host, uint16(port.ToInteger()), false)
}

// bindTo binds. One that only makes way for a send needs no permission to listen,
// and is never shared.
func (s *socket) bindTo(host jsbind.Value, port uint16, implicit bool) {
	r := s.Realm
	s.bound = underWay
	s.lookUp(host, "0.0.0.0", "::", func(address netip.Addr, failure jsbind.Value) {
		if failure != nil {
			s.failToBind(failure)
			return
		}
		local := netip.AddrPortFrom(address, port)
		if err := r.Host.PermitAddress(jsbind.Listen, local); err != nil && !implicit {
			s.finishBind(local, err)
			return
		}
		options := uv.BindOptions{
			IPv6Only: s.option("ipv6Only").ToBoolean(), ReuseAddr: s.option("reuseAddr").ToBoolean(), ReusePort: s.option("reusePort").ToBoolean(),
		}
		if binder := jsbind.Existing[Binder](r); binder != nil && !implicit && !s.exclusive && !options.ReusePort {
			(*binder)(BindRequest{Socket: s.Object, Address: local, Options: options, socket: s})
		} else {
			s.finishBind(local, s.handle.Bind(local, options))
		}
	})
}

func (s *socket) finishBind(local netip.AddrPort, err error) {
	if err != nil {
		s.failToBind(net.AddressError(s.Realm, "bind", err, local.Addr().String(), int(local.Port())))
	} else {
		s.listen()
	}
}

func (s *socket) failToBind(failure jsbind.Value) {
	s.bound, s.waiting = notStarted, nil
	s.Emit("error", failure)
}

func (s *socket) listen() {
	r, context := s.Realm, s.Realm.Context()
	s.bound = complete
	s.check("recvmsg", s.handle.ReceiveStart(func(data []byte, from netip.AddrPort, err error) {
		r.Enter(context, func() {
			if err != nil {
				s.Emit("error", net.CallError(r, "recvmsg", err))
			} else if !net.Blocks(s.option("receiveBlockList"), from.Addr()) {
				sender := net.AddressValue(r, from)
				jsbind.Set(sender, "size", r.Int(len(data)))
				s.Emit("message", buffer.New(r, bytes.Clone(data)), sender)
			}
		})
	}))
	for _, b := range bufferKinds {
		if size := s.option(b.option); size.ToBoolean() {
			s.setBufferSize(b, size)
		}
	}
	s.Emit("listening")
	waiting := s.waiting
	s.waiting = nil
	for _, action := range waiting {
		if s.handle != nil {
			action()
		}
	}
}

// whenBound runs an action now, or after a bind, which it starts if need be.
func (s *socket) whenBound(action func()) {
	if s.bound == complete {
		action()
		return
	}
	s.waiting = append(s.waiting, action)
	if s.bound == notStarted {
		s.bindTo(nil, 0, true)
	}
}

// admit checks the block list and the permissions for a destination.
func (s *socket) admit(to netip.AddrPort) jsbind.Value {
	if net.Blocks(s.option("sendBlockList"), to.Addr()) {
		return s.Realm.Error("ERR_IP_BLOCKED", "IP(%s) is blocked by net.BlockList", to.Addr())
	}
	if err := s.Realm.Host.PermitAddress(jsbind.Connect, to); err != nil {
		return s.Realm.ErrorValue(err)
	}
	return nil
}

func (s *socket) connect(c jsbind.Call) {
	r := s.Realm
	port, host := r.CheckPort(c.Argument(0), "Port", false), c.Argument(1)
	callback, ok := jsbind.AsFunc(host)
	if ok || jsbind.IsUndefined(host) {
		host = r.String("")
	}
	if !ok {
		callback, _ = jsbind.AsFunc(c.Argument(2))
	}
	r.CheckString(host, "address")
	s.open()
	if s.connected != notStarted {
		panic(alreadyConnected(r))
	}
	s.connected = underWay
	s.whenBound(func() {
		s.lookUp(host, "127.0.0.1", "::1", func(address netip.Addr, failure jsbind.Value) {
			to := netip.AddrPortFrom(address, port)
			if failure == nil {
				failure = s.admit(to)
			}
			if failure == nil {
				if err := s.handle.Connect(to); err != nil {
					failure = net.AddressError(r, "connect", err, host.String(), int(port))
				}
			}
			s.finishConnect(failure, callback)
		})
	})
}

func (s *socket) finishConnect(failure jsbind.Value, callback jsbind.Func) {
	s.connected = complete
	if failure != nil {
		s.connected = notStarted
	}
	s.Realm.NextTick(func() {
		switch {
		case failure == nil:
			s.Emit("connect")
			if callback.Valid() {
				callback.Call(s.Object)
			}
		case callback.Valid():
			callback.Call(s.Object, failure)
		default:
			s.Emit("error", failure)
		}
	})
}

func alreadyConnected(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_SOCKET_DGRAM_IS_CONNECTED", "Already connected")
}

func (s *socket) checkConnected() *uv.UDP {
	s.open()
	if s.connected != complete {
		panic(s.Realm.Error("ERR_SOCKET_DGRAM_NOT_CONNECTED", "Not connected"))
	}
	return s.handle
}

func (s *socket) close(callback jsbind.Value) {
	if listener, ok := jsbind.AsFunc(callback); ok {
		events.OnFunc(s.Realm, s.Object, "close", listener)
	}
	if len(s.waiting) > 0 {
		s.waiting = append(s.waiting, func() { s.close(nil) })
		return
	}
	s.open().Close(nil)
	s.handle = nil
	if s.released != nil {
		s.released()
	}
	s.Realm.NextTick(func() { s.Emit("close") })
}

// check throws the error of a system call, if there is one.
func (s *socket) check(call string, err error) {
	if err != nil {
		panic(net.CallError(s.Realm, call, err))
	}
}
