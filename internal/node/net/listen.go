package net

import (
	"cmp"
	"errors"
	"net/netip"
	"strconv"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const defaultBacklog = 511

// An Endpoint says where to listen: on a Unix socket if it has a Path, and else on
// a TCP port. The zero Address means every address, IPv6 included if there is any.
type Endpoint struct {
	Path    string
	Address netip.Addr
	Port    uint16
	uv.BindOptions
	ReadableAll, WritableAll bool
}

func (s *Server) listen(c jsbind.Call) {
	r := s.Realm
	options, callback := normalizeArguments(r, c.Arguments)
	if s.handle != nil {
		panic(r.Error("ERR_SERVER_ALREADY_LISTEN", "Listen method has been called more than once without closing."))
	}
	if callback.Valid() {
		events.OnceFunc(r, s.Object, "listening", callback)
	}
	s.attempt++
	s.exclusive = jsbind.Get(options, "exclusive").ToBoolean()
	s.publish("asyncStart", "options", options)
	backlog := cmp.Or(positive(options.Get("backlog")), positive(c.Argument(1)), positive(c.Argument(2)), defaultBacklog)
	if handle := HandleOf(options); handle != nil {
		r.Check(r.Host.Permit(jsbind.Descriptors, strconv.Itoa(handle.Fd()))) // It may be bound anywhere.
		s.serve(handle, backlog, Endpoint{})
		return
	}
	s.closeOnAbort(r.CheckSignal(options.Get("signal"), "options.signal"))

	fd, port, path := jsbind.Get(options, "fd"), options.Get("port"), jsbind.Get(options, "path")
	if len(c.Arguments) == 0 || jsbind.IsFunction(c.Argument(0)) || port != nil && jsbind.IsNullish(port) {
		port = r.Int(0)
	}
	switch {
	case goja.IsNumber(fd) && fd.ToFloat() >= 0:
		if binder := jsbind.Existing[DescriptorBinder](r); binder != nil && (!s.exclusive || r.Host.Role == jsbind.Supervised) {
			(*binder)(s.newBindRequest(backlog, Endpoint{}), int(fd.ToInteger()))
		} else if handle, err := OpenDescriptor(r, int(fd.ToInteger())); err != nil {
			s.failToListen(invalidUnlessRefused(err), Endpoint{})
		} else {
			s.serve(handle, backlog, Endpoint{})
		}
	case goja.IsNumber(port) || goja.IsString(port):
		s.listenOnPort(options, backlog, Endpoint{Port: r.CheckPort(port, "options.port", true), BindOptions: uv.BindOptions{
			IPv6Only: jsbind.Get(options, "ipv6Only").ToBoolean(), ReusePort: jsbind.IsTrue(options.Get("reusePort")),
		}})
	case path.ToBoolean() && isPath(path):
		s.path = path.String()
		s.open(backlog, Endpoint{
			Path: s.path, ReadableAll: jsbind.IsTrue(options.Get("readableAll")), WritableAll: jsbind.IsTrue(options.Get("writableAll")),
		})
	case port == nil && options.Get("path") == nil:
		panic(r.InvalidArgValue("options", options, `must have the property "port" or "path"`))
	default:
		panic(r.InvalidArgValue("options", options, "is invalid"))
	}
}

func invalidUnlessRefused(err error) error {
	if _, refused := errors.AsType[*jsbind.AccessError](err); refused {
		return err
	}
	return syscall.EINVAL
}

func positive(v jsbind.Value) int {
	if goja.IsNumber(v) {
		return int(max(0, v.ToInteger()))
	}
	return 0
}

func (s *Server) closeOnAbort(signal *jsbind.Object) {
	r := s.Realm
	closeServer := func() { r.Invoke(s.Object, "close") }
	if events.Aborted(signal) {
		r.NextTick(closeServer)
	} else if signal != nil {
		stop := events.OnAbort(r, signal, closeServer)
		events.Once(r, s.Object, "close", func([]jsbind.Value) { stop() })
	}
}

func (s *Server) listenOnPort(options *jsbind.Object, backlog int, endpoint Endpoint) {
	r, host, attempt := s.Realm, jsbind.Get(options, "host"), s.attempt
	if !host.ToBoolean() {
		s.open(backlog, endpoint)
		return
	}
	resolved := func(address netip.Addr) {
		endpoint.Address = address
		if attempt == s.attempt {
			s.open(backlog, endpoint)
		}
	}
	if address, ok := ipaddr.Parse(host.String()); ok {
		r.NextTick(func() { resolved(address) })
		return
	}
	r.Invoke(r.Require("dns").(*jsbind.Object), "lookup", host, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		if err := stream.AsError(c.Argument(0)); err == nil {
			address, _ := ipaddr.Parse(c.Argument(1).String())
			resolved(address)
		} else if attempt == s.attempt {
			s.Emit("error", err)
		}
		return jsbind.Undefined
	}).Object)
}

func (s *Server) open(backlog int, endpoint Endpoint) {
	if endpoint.Path != "" && endpoint.Path[0] == 0 && (endpoint.ReadableAll || endpoint.WritableAll) {
		panic(s.Realm.InvalidArgValue("options", s.Realm.String(endpoint.Path),
			"can not set readableAll or writableAllt to true when path is abstract unix socket")) // As Node spells it.
	}
	s.requestBinding(backlog, endpoint)
}

// Bind makes a handle that is bound to an endpoint, and fills in its Address.
func Bind(r *jsbind.Realm, endpoint *Endpoint) (Transport, error) {
	return BindOn(r.Loop, r, endpoint)
}

// BindOn is Bind for a handle on another loop. It reads only the realm's Host.
func BindOn(loop *uv.Loop, r *jsbind.Realm, endpoint *Endpoint) (Transport, error) {
	if endpoint.Path != "" {
		if err := permitSocket(r, jsbind.Listen, endpoint.Path); err != nil {
			return nil, err
		}
		pipe := loop.NewPipe()
		r.Host.Confine(pipe, jsbind.Listen)
		err := pipe.Bind(SocketPath(r, endpoint.Path))
		if err == nil && (endpoint.ReadableAll || endpoint.WritableAll) {
			err = pipe.Share(endpoint.ReadableAll, endpoint.WritableAll)
		}
		return closeIfFailed(pipe, err)
	}
	if !endpoint.Address.IsValid() {
		endpoint.Address = netip.IPv6Unspecified()
		if handle, err := BindOn(loop, r, endpoint); err == nil || errors.Is(err, syscall.EADDRINUSE) {
			return handle, err
		}
		endpoint.Address, endpoint.IPv6Only = netip.IPv4Unspecified(), false
	}
	address := netip.AddrPortFrom(endpoint.Address, endpoint.Port)
	if err := r.Host.PermitAddress(jsbind.Listen, address); err != nil {
		return nil, err
	}
	tcp := loop.NewTCP()
	return closeIfFailed(tcp, tcp.Bind(address, endpoint.BindOptions))
}

func closeIfFailed(handle Transport, err error) (Transport, error) {
	if err != nil {
		handle.Close(nil)
		return nil, err
	}
	return handle, nil
}

func (s *Server) serve(handle Transport, backlog int, endpoint Endpoint) {
	r, context := s.Realm, s.Realm.Context()
	accepted := func(connection Transport, err error) {
		r.Enter(context, func() {
			if err != nil {
				s.Emit("error", CallError(r, "accept", err))
			} else {
				s.accept(connection)
			}
		})
	}
	socket, err := handle, error(syscall.EINVAL)
	if shared, ok := handle.(*sharedHandle); ok {
		socket = shared.lease.Handle
	}
	setOwner(socket, s.Object)
	switch listener := socket.(type) {
	case nil:
		err = nil // Its connections are delivered.
	case *uv.TCP:
		err = listener.Listen(backlog, func(c *uv.TCP, err error) { accepted(c, err) })
		if err == nil && s.settings.noDelay {
			err = listener.SetNoDelay(true)
		}
	case *uv.Pipe:
		err = listener.Listen(backlog, func(c *uv.Pipe, err error) { accepted(c, err) })
	}
	s.handle, err = closeIfFailed(handle, err)
	if err != nil {
		s.failToListen(err, endpoint)
		return
	}
	s.setRef(!s.unref)
	s.publish("asyncEnd", "", nil)
	r.NextTick(func() {
		if s.handle != nil {
			s.Emit("listening")
		}
	})
}

func (s *Server) failToListen(cause error, endpoint Endpoint) {
	address, port := endpoint.Path, -1
	if endpoint.Address.IsValid() {
		address, port = endpoint.Address.String(), int(endpoint.Port)
	}
	err := addressError(s.Realm, "listen", cause, ": "+uv.ErrnoMessage(uv.ErrnoOf(cause))+" ", address, port)
	s.publish("error", "error", err)
	s.Realm.NextTick(func() { s.Emit("error", err) })
}
