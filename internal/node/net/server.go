package net

import (
	"math"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Server is the state of a net.Server.
type Server struct {
	*events.Emitter

	// AllowHalfOpen is the option of that name.
	AllowHalfOpen bool

	module        *module
	handle        Transport // nil unless listening
	path          string    // of a Unix socket
	attempt       int       // counts listen and close calls, so that a late look-up can tell it is stale
	connections   int
	unref         bool
	exclusive     bool // the option of the latest listen call
	settings      socketSettings
	highWaterMark int
	blockList     *blockList
	view          *jsbind.Object
}

// ServerOf returns the state of a net.Server, or nil.
func ServerOf(v jsbind.Value) *Server { return jsbind.StateOf[Server](v) }

// InitServer makes an object a net.Server. Options may be nil.
func InitServer(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value) *Server {
	s := &Server{Emitter: events.Own(r, object), module: moduleOf(r), highWaterMark: stream.DefaultHighWaterMark(r)}
	s.CaptureRejections(options)
	s.AllowHalfOpen = jsbind.Get(options, "allowHalfOpen").ToBoolean()
	s.settings.read(r, options)
	if mark := jsbind.Get(options, "highWaterMark"); !jsbind.IsUndefined(mark) && r.CheckNumber(mark, "options.highWaterMark") >= 0 {
		s.highWaterMark = int(mark.ToInteger())
	}
	if list := jsbind.Get(options, "blockList"); list.ToBoolean() {
		s.blockList = jsbind.StateOf[blockList](list)
		if s.blockList == nil {
			panic(r.InvalidArgType("options.blockList", list, "net.BlockList"))
		}
	}
	jsbind.Set(object, "pauseOnConnect", r.Bool(jsbind.Get(options, "pauseOnConnect").ToBoolean()))
	jsbind.Attach(object, s)
	s.AddOwnFields()
	s.module.server.AddOwnFields(object)
	return s
}

// SetNoDelay says whether accepted sockets turn Nagle's algorithm off.
func (s *Server) SetNoDelay(enable bool) { s.settings.noDelay = enable }

// Listening reports whether the server has a handle.
func (s *Server) Listening() bool { return s.handle != nil }

// Connections returns the number of accepted connections that are still open.
func (s *Server) Connections() int { return s.connections }

// accept takes in a connection as if the server's own handle had accepted it.
func (s *Server) accept(handle Transport) {
	r := s.Realm
	tcp, _ := handle.(*uv.TCP)
	if limit := s.Lookup("maxConnections"); !jsbind.IsNullish(limit) && float64(s.connections) >= limit.ToFloat() {
		s.announceDrop(tcp)
		handle.Close(nil)
		return
	}
	if s.blockList != nil && tcp != nil {
		if peer, err := tcp.PeerAddr(); err == nil && s.blockList.blocks(peer.Addr()) {
			handle.Close(nil)
			return
		}
	}

	socket := InitSocket(r, s.module.socket.Blank(), nil)
	socket.Readable.HighWaterMark, socket.Writable.HighWaterMark = s.highWaterMark, s.highWaterMark
	jsbind.Set(socket.Object, "allowHalfOpen", r.Bool(s.AllowHalfOpen))
	jsbind.Set(socket.Object, "server", s.Object)
	jsbind.Set(socket.Object, "_server", s.Object)
	socket.settings, socket.server = s.settings, s
	socket.settings.noDelay = false // The connection inherits it from the listener.
	socket.Adopt(handle)
	socket.settings.noDelay = s.settings.noDelay
	s.connections++
	if jsbind.Truthy(s.Lookup("pauseOnConnect")) {
		socket.Readable.StopFlow()
	} else {
		socket.Readable.Read(0)
	}
	s.Emit("connection", socket.Object)
	publishSocket(r, "net.server.socket", socket)
}

func (s *Server) announceDrop(tcp *uv.TCP) {
	if tcp == nil {
		s.Emit("drop")
		return
	}
	local, _ := tcp.LocalAddr()
	peer, _ := tcp.PeerAddr()
	data := s.Realm.CreateObject(nil)
	for i, address := range []*jsbind.Object{AddressValue(s.Realm, local), AddressValue(s.Realm, peer)} {
		side := [...]string{"local", "remote"}[i]
		jsbind.Set(data, side+"Address", jsbind.Get(address, "address"))
		jsbind.Set(data, side+"Port", jsbind.Get(address, "port"))
		jsbind.Set(data, side+"Family", jsbind.Get(address, "family"))
	}
	s.Emit("drop", data)
}

func (s *Server) connectionClosed() {
	s.connections--
	s.closeIfDrained()
}

func (s *Server) closeIfDrained() {
	if s.handle == nil && s.connections == 0 {
		s.Realm.NextTick(func() { s.Emit("close") })
	}
}

// close is the close method. The callback may be the zero Func.
func (s *Server) close(callback jsbind.Func) {
	r := s.Realm
	s.attempt++
	if callback.Valid() && s.handle == nil {
		events.Once(r, s.Object, "close", func([]jsbind.Value) {
			callback.Call(jsbind.Undefined, r.Error("ERR_SERVER_NOT_RUNNING", "Server is not running."))
		})
	} else if callback.Valid() {
		events.OnceFunc(r, s.Object, "close", callback)
	}
	if s.handle != nil {
		s.handle.Close(nil)
		s.handle, s.view = nil, nil
	}
	s.closeIfDrained()
}

func (s *Server) address() jsbind.Value {
	if tcp, ok := s.handle.(*uv.TCP); ok {
		address, err := tcp.LocalAddr()
		if err != nil {
			panic(CallError(s.Realm, "address", err))
		}
		return AddressValue(s.Realm, address)
	}
	if shared, ok := s.handle.(*sharedHandle); ok && shared.lease.Address.IsValid() {
		return AddressValue(s.Realm, shared.lease.Address)
	}
	if s.path != "" {
		return s.Realm.String(s.path)
	}
	return jsbind.Null
}

func (m *module) defineServer() {
	r := m.realm
	class := jsbind.NewClass[Server](r, jsbind.ClassSpec{
		Name: "Server", Length: 2, Parent: events.Constructor(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			options, listener := c.Argument(0), c.Argument(1)
			if jsbind.IsFunction(options) {
				options, listener = nil, options
			} else if !jsbind.IsNullish(options) {
				r.CheckObject(options, "options")
			}
			InitServer(r, this, options)
			if fn, ok := jsbind.AsFunc(listener); ok {
				events.OnFunc(r, this, "connection", fn)
			}
		},
	})
	m.server = class
	chained := func(name string, length int, body func(*Server, jsbind.Call)) {
		class.Method(name, length, func(s *Server, c jsbind.Call) jsbind.Value {
			body(s, c)
			return c.This
		})
	}
	chained("listen", 0, (*Server).listen)
	chained("close", 1, func(s *Server, c jsbind.Call) { s.close(stream.CallbackFrom(c.Argument(0)).Func) })
	chained("getConnections", 1, func(s *Server, c jsbind.Call) {
		r.NextTickCall(r.CheckFunc(c.Argument(0), "cb"), jsbind.Null, r.Int(s.connections))
	})
	chained("ref", 0, func(s *Server, _ jsbind.Call) { s.setRef(true) })
	chained("unref", 0, func(s *Server, _ jsbind.Call) { s.setRef(false) })
	class.Method("address", 0, func(s *Server, _ jsbind.Call) jsbind.Value { return s.address() })
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(s *Server, _ jsbind.Call) jsbind.Value {
		return r.Async(func(d *jsbind.Deferred) {
			if s.handle == nil {
				d.Resolve(nil)
				return
			}
			events.Once(r, s.Object, "close", func([]jsbind.Value) { d.Resolve(nil) })
			r.Invoke(s.Object, "close")
		})
	})
	class.SymbolMethod(r.SymbolFor("nodejs.rejection"), func(s *Server, c jsbind.Call) jsbind.Value {
		if c.Argument(1).String() == "connection" {
			return r.Invoke(c.Argument(2).ToObject(r.VM), "destroy", c.Argument(0))
		}
		return r.Bool(s.Emit("error", c.Argument(0)))
	})

	class.Getter("listening", func(s *Server) jsbind.Value { return r.Bool(s.handle != nil) })
	class.Field("_connections", func(s *Server) jsbind.Value { return r.Int(s.connections) })
	class.Field("allowHalfOpen", func(s *Server) jsbind.Value { return r.Bool(s.AllowHalfOpen) })
	class.Field("noDelay", func(s *Server) jsbind.Value { return r.Bool(s.settings.noDelay) })
	class.Field("keepAlive", func(s *Server) jsbind.Value { return r.Bool(s.settings.keepAlive) })
	class.Field("highWaterMark", func(s *Server) jsbind.Value { return r.Int(s.highWaterMark) })
	class.Field("keepAliveInitialDelay", func(s *Server) jsbind.Value {
		return r.Number(math.Max(0, math.Floor(s.settings.keepAliveDelay.Seconds())))
	})
	class.Field("_handle", func(s *Server) jsbind.Value {
		if s.handle == nil {
			return jsbind.Null
		}
		if s.view == nil {
			s.view = handleValue(r, s.handle)
		}
		return s.view
	})
	class.OwnFields("_connections", "_handle", "allowHalfOpen", "noDelay", "keepAlive", "keepAliveInitialDelay", "highWaterMark")
}

func (s *Server) setRef(ref bool) {
	s.unref = !ref
	if s.handle != nil && ref {
		s.handle.Ref()
	} else if s.handle != nil {
		s.handle.Unref()
	}
}
