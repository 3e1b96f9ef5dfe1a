// Package http owns node:http: the server, the client and their messages, on any
// net.Socket or other Duplex.
package http

import (
	"strconv"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/jsbind"
)

type module struct {
	realm   *jsbind.Realm
	exports *jsbind.Object

	incoming *jsbind.Class[incoming]
	outgoing *jsbind.Class[outgoing]
	response *jsbind.Class[response]
	request  *jsbind.Class[clientRequest]

	builtin        builtins
	currentMessage *jsbind.Property // of a socket

	connectionListener  jsbind.Func
	connectionReactions []events.Reaction
	maxHeadSize         int
	lastReason          reason
	date                DateCache
}

// builtins are the methods that messages call on themselves, to tell when a script
// has replaced one.
type builtins struct {
	write, send, writeRaw, flush, finish            events.Method
	writeHead, setHeader, implicitHeader, storeHead events.Method
	assignSocket, detachSocket, dump, statusCode    events.Method
}

func (m *module) findBuiltins() builtins {
	method := func(name string) events.Method { return events.MethodOf(m.response.Prototype, name) }
	return builtins{
		write: method("write"), send: method("_send"), writeRaw: method("_writeRaw"), flush: method("_flush"), finish: method("_finish"),
		writeHead: method("writeHead"), setHeader: method("setHeader"), implicitHeader: method("_implicitHeader"),
		storeHead: method("_storeHeader"), assignSocket: method("assignSocket"), detachSocket: method("detachSocket"),
		dump: events.MethodOf(m.incoming.Prototype, "_dump"), statusCode: events.Method{Name: "statusCode"},
	}
}

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

// Module builds node:http.
func Module(r *jsbind.Realm) jsbind.Value { return moduleOf(r).exports }

func (m *module) setup(r *jsbind.Realm) {
	m.realm, m.exports, m.maxHeadSize = r, r.NewObject(), httpparser.DefaultMaxHeadSize
	if flag, given := r.Host.Flag("max-http-header-size"); given {
		m.maxHeadSize, _ = strconv.Atoi(flag)
	}
	m.connectionListener = r.NewFunc(func(c jsbind.Call) jsbind.Value {
		m.serverOf(c.This.ToObject(r.VM)).serve(wireOf(r, c.Argument(0).ToObject(r.VM)))
		return jsbind.Undefined
	})
	m.defineConnectionReactions()
	m.defineIncoming()
	m.defineOutgoing()
	m.defineResponse()
	m.defineRequest()
	m.builtin, m.currentMessage = m.findBuiltins(), r.NewProperty("_httpMessage")
	server := m.defineServer()

	exports := m.exports
	jsbind.Define(exports, "_connectionListener", m.connectionListener.Object)
	jsbind.Define(exports, "IncomingMessage", m.incoming.Constructor)
	jsbind.Define(exports, "OutgoingMessage", m.outgoing.Constructor)
	jsbind.Define(exports, "ServerResponse", m.response.Constructor)
	jsbind.Define(exports, "ClientRequest", m.request.Constructor)
	jsbind.Define(exports, "Server", server)
	jsbind.Define(exports, "maxHeaderSize", r.Int(m.maxHeadSize))
	r.Method(exports, "createServer", 2, func(c jsbind.Call) jsbind.Value { return r.Construct(server, c.Arguments...) })
	AddClientFunctions(r, exports, false)
	m.addConstants()
	m.addValidators()

	r.Method(exports, "setGlobalProxyFromEnv", 0, func(c jsbind.Call) jsbind.Value { return proxy.SetGlobal(r, c.Argument(0)) })
	r.LazyExports(exports, m.loadAgent, "Agent", "globalAgent")
	for _, name := range []string{"WebSocket", "CloseEvent", "MessageEvent"} {
		r.Lazy(exports, name, func() jsbind.Value { return r.VM.GlobalObject().Get(name) })
	}
}

// AddClientFunctions adds request and get to a module. If ownAgent is set, their
// default is that module's globalAgent.
func AddClientFunctions(r *jsbind.Realm, exports *jsbind.Object, ownAgent bool) {
	m := moduleOf(r)
	request := func(c jsbind.Call) *jsbind.Object {
		options, callback := requestOptions(r, c)
		if ownAgent {
			jsbind.Set(options, "_defaultAgent", exports.Get("globalAgent"))
		}
		object := m.request.Blank()
		m.initRequest(object, options, callback)
		return object
	}
	r.Method(exports, "request", 3, func(c jsbind.Call) jsbind.Value { return request(c) })
	r.Method(exports, "get", 3, func(c jsbind.Call) jsbind.Value {
		object := request(c)
		r.Invoke(object, "end")
		return object
	})
}

func (m *module) addConstants() {
	r := m.realm
	r.Lazy(m.exports, "METHODS", func() jsbind.Value { return r.Strings(httpparser.Methods) })
	r.Lazy(m.exports, "STATUS_CODES", func() jsbind.Value {
		codes := r.NewObject()
		for _, s := range statuses {
			jsbind.Set(codes, strconv.Itoa(s.code), r.String(s.text))
		}
		return codes
	})
}

func (m *module) addValidators() {
	r := m.realm
	r.Method(m.exports, "validateHeaderName", 2, func(c jsbind.Call) jsbind.Value {
		checkToken(r, c.Argument(0), firstTruthy(c.Argument(1), r.String("Header name")).String())
		return jsbind.Undefined
	})
	r.Method(m.exports, "validateHeaderValue", 2, func(c jsbind.Call) jsbind.Value {
		checkValue(r, c.Argument(0).String(), c.Argument(1))
		return jsbind.Undefined
	})
	// Parsers are not pooled, so there is nothing to limit.
	r.Method(m.exports, "setMaxIdleHTTPParsers", 1, func(c jsbind.Call) jsbind.Value {
		r.CheckInt(c.Argument(0), "max", 1, jsbind.MaxSafeInteger)
		return jsbind.Undefined
	})
}
