package net

import (
	"net/netip"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

type module struct {
	realm  *jsbind.Realm
	socket *jsbind.Class[Socket]
	server *jsbind.Class[Server]

	// Built-in methods of a socket, to tell when a script has replaced one.
	write, setTimeout events.Method

	noteFIN          events.Reaction
	autoSelectFamily bool
	attemptTimeout   int64
	buffers          [][]byte // scratch space for writes

	mayServe bool // The standard streams need only sockets.
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.realm, m.autoSelectFamily, m.attemptTimeout = r, !r.Host.HasFlag("no-network-family-autoselection"), 250
		m.noteFIN = events.NewReaction(r, "end", func(socket *jsbind.Object, _ []jsbind.Value) { m.socket.Self(socket).sawFIN = true })
		m.defineSocket()
		m.defineServer()
	})
}

// SocketClass returns net.Socket.
func SocketClass(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).socket.Constructor }

// ServerClass returns net.Server.
func ServerClass(r *jsbind.Realm) *jsbind.Object {
	m := moduleOf(r)
	m.mayServe = true
	return m.server.Constructor
}

// Module builds node:net.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	jsbind.Define(exports, "Server", ServerClass(r))
	jsbind.Define(exports, "Socket", m.socket.Constructor)
	jsbind.Define(exports, "Stream", m.socket.Constructor)
	r.Lazy(exports, "BlockList", func() jsbind.Value { return blockListClass(r) })
	r.Lazy(exports, "SocketAddress", func() jsbind.Value { return socketAddressClass(r) })
	r.Method(exports, "createServer", 2, func(c jsbind.Call) jsbind.Value { return r.Construct(m.server.Constructor, c.Arguments...) })
	jsbind.Define(exports, "createConnection", r.Method(exports, "connect", 0, m.connect))

	family := func(c jsbind.Call) int {
		address, ok := ipaddr.Parse(c.Argument(0).String())
		if !ok {
			address = netip.Addr{}
		}
		return ipaddr.Family(address)
	}
	r.Method(exports, "isIP", 1, func(c jsbind.Call) jsbind.Value { return r.Int(family(c)) })
	r.Method(exports, "isIPv4", 1, func(c jsbind.Call) jsbind.Value { return r.Bool(family(c) == 4) })
	r.Method(exports, "isIPv6", 1, func(c jsbind.Call) jsbind.Value { return r.Bool(family(c) == 6) })

	r.Method(exports, "getDefaultAutoSelectFamily", 0, func(jsbind.Call) jsbind.Value { return r.Bool(m.autoSelectFamily) })
	r.Method(exports, "setDefaultAutoSelectFamily", 1, func(c jsbind.Call) jsbind.Value {
		m.autoSelectFamily = r.CheckBool(c.Argument(0), "value")
		return jsbind.Undefined
	})
	r.Method(exports, "getDefaultAutoSelectFamilyAttemptTimeout", 0, func(jsbind.Call) jsbind.Value { return r.Int(int(m.attemptTimeout)) })
	r.Method(exports, "setDefaultAutoSelectFamilyAttemptTimeout", 1, func(c jsbind.Call) jsbind.Value {
		m.attemptTimeout = checkAttemptTimeout(r, c.Argument(0), "value")
		return jsbind.Undefined
	})
	return exports
}

func (m *module) connect(c jsbind.Call) jsbind.Value {
	r := m.realm
	options, callback := normalizeArguments(r, c.Arguments)
	socket := r.Construct(m.socket.Constructor, options)
	if timeout := jsbind.Get(options, "timeout"); timeout.ToBoolean() {
		r.Invoke(socket, "setTimeout", timeout)
	}
	// Tracing packages that wrap connect expect this pair.
	listener := jsbind.Null
	if callback.Valid() {
		listener = callback.Object
	}
	return r.Invoke(socket, "connect", r.NewArray(options, listener))
}
