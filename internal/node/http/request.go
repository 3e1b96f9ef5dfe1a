package http

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/jsbind"
)

// clientRequest is a ClientRequest.
type clientRequest struct {
	outgoing
	exchange

	context               *jsbind.Context
	agent                 jsbind.Value
	method, path          string
	host, protocol        jsbind.Value
	timeout               jsbind.Value // nil unless set
	proxyFields           string       // header lines for a proxy that forwards the request
	joinDuplicates        bool
	aborted, reusedSocket bool
}

// requestOptions merges the forms that request takes, (url, [options]) and
// (options), into a new object, and finds the callback.
func requestOptions(r *jsbind.Realm, c jsbind.Call) (options *jsbind.Object, callback jsbind.Func) {
	sources := []jsbind.Value{r.CreateObject(nil)}
	for i, arg := range c.Arguments {
		if fn, ok := jsbind.AsFunc(arg); ok {
			callback = fn
			break
		}
		if i == 0 && goja.IsString(arg) {
			arg = r.Construct(jsbind.Export("url", "URL")(r), arg)
		}
		if i == 0 && url.Is(arg) {
			arg = r.Invoke(r.Require("url").(*jsbind.Object), "urlToHttpOptions", arg)
		}
		sources = append(sources, arg)
	}
	assign, _ := jsbind.AsFunc(r.Intrinsic("Object.assign"))
	return assign.Call(jsbind.Undefined, sources...).(*jsbind.Object), callback
}

func firstTruthy(values ...jsbind.Value) jsbind.Value {
	if i := slices.IndexFunc(values, jsbind.Truthy); i >= 0 {
		return values[i]
	}
	return jsbind.Undefined
}

// attachRequest makes object a request that has no target yet.
func (m *module) attachRequest(object *jsbind.Object) *clientRequest {
	req := &clientRequest{context: m.realm.Context(), agent: jsbind.Undefined, host: jsbind.Undefined, protocol: jsbind.Undefined}
	req.init(m, object, req)
	jsbind.Attach(object, &req.Emitter, &req.outgoing, req)
	m.request.AddOwnFields(object)
	return req
}

func (m *module) initRequest(object *jsbind.Object, options *jsbind.Object, callback jsbind.Func) {
	r, req := m.realm, m.attachRequest(object)
	req.chooseAgent(options)
	req.readTarget(options)
	defaultPort := firstTruthy(options.Get("defaultPort"), jsbind.Get(req.agent, "defaultPort"))
	port := firstTruthy(options.Get("port"), defaultPort, r.Int(80))
	jsbind.Set(options, "port", port)
	jsbind.Set(options, "host", req.host)
	if timeout := options.Get("timeout"); !jsbind.IsUndefined(timeout) {
		req.timeout = r.Number(net.CheckTimeout(r, timeout, "timeout"))
	}
	if signal := options.Get("signal"); jsbind.Truthy(signal) {
		stream.AddAbortSignal(r, r.CheckSignal(signal, "signal"), object)
		r.Check(options.Delete("signal"))
	}
	copyParserOptions(r, options, object)
	req.joinDuplicates = r.BoolOption(options, "joinDuplicateHeaders", false)
	if callback.Valid() {
		events.OnceFunc(r, object, "response", callback)
	}
	req.aimAtProxy(options)
	req.readHeaders(options, port, defaultPort)
	req.connect(options)
	m.publishRequest("http.client.request.created", req, "", nil)
}

func (req *clientRequest) chooseAgent(options *jsbind.Object) {
	r := req.Realm
	standard := options.Get("_defaultAgent")
	if !jsbind.Truthy(standard) {
		standard = req.module.exports.Get("globalAgent")
	}
	req.agent = jsbind.Get(options, "agent")
	switch {
	case jsbind.IsFalse(req.agent):
		req.agent = r.Construct(jsbind.Get(standard, "constructor"))
	case jsbind.IsNullish(req.agent):
		if !jsbind.IsFunction(options.Get("createConnection")) {
			req.agent = standard
		}
	case !jsbind.IsFunction(jsbind.Get(req.agent, "addRequest")):
		panic(r.InvalidArgType("options.agent", req.agent, "Agent-like Object", "undefined", "false"))
	}

	expected := firstTruthy(jsbind.Get(req.agent, "protocol"), jsbind.Get(standard, "protocol"))
	req.protocol = firstTruthy(options.Get("protocol"), jsbind.Get(standard, "protocol"))
	if !req.protocol.StrictEquals(expected) {
		panic(r.TypeError("ERR_INVALID_PROTOCOL", "Protocol \"%s\" not supported. Expected \"%s\"", req.protocol, expected))
	}
	// A connection is worth keeping if the agent pools it, or has others waiting for it.
	f, limit := &req.framing, jsbind.Get(req.agent, "maxSockets").ToFloat()
	f.pooled = req.agent.ToBoolean()
	f.keepAlive = jsbind.Get(req.agent, "keepAlive").ToBoolean() || !math.IsInf(limit, 0) && !math.IsNaN(limit)
	f.last = !f.keepAlive
}

func (req *clientRequest) readTarget(options *jsbind.Object) {
	r := req.Realm
	req.setPath(firstTruthy(options.Get("path"), r.String("/")))
	for _, name := range []string{"hostname", "host"} {
		if host := options.Get(name); !jsbind.IsNullish(host) && !goja.IsString(host) && !jsbind.Truthy(req.host) {
			panic(r.InvalidArgType("options."+name, host, "string", "undefined", "null"))
		} else if !jsbind.Truthy(req.host) {
			req.host = host
		}
	}
	req.host = firstTruthy(req.host, r.String("localhost"))

	req.method = "GET"
	if method := options.Get("method"); !jsbind.IsNullish(method) && r.CheckString(method, "options.method") != "" {
		req.method = strings.ToUpper(checkToken(r, method, "Method"))
	}
	req.framing.chunksByDefault = !slices.Contains([]string{"GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"}, req.method)
}

func (req *clientRequest) setPath(value jsbind.Value) {
	path, ok := toWire(value)
	if !ok || strings.ContainsAny(path, " \t") {
		panic(req.Realm.TypeError("ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters"))
	}
	req.path = path
}

// aimAtProxy makes the target absolute, if a proxy is to forward the request.
func (req *clientRequest) aimAtProxy(options *jsbind.Object) {
	origin, fields := proxy.Forwarding(req.Realm, req.agent, options, req.framing.keepAlive)
	if origin != "" && strings.HasPrefix(req.path, "/") {
		req.path = origin + req.path
	}
	req.proxyFields = fields
}

func (req *clientRequest) readHeaders(options *jsbind.Object, port, defaultPort jsbind.Value) {
	r, headers := req.Realm, options.Get("headers")
	req.fields.unique = uniqueNames(options.Get("uniqueHeaders"))
	defaults := !jsbind.IsFalse(options.Get("setDefaultHeaders"))
	if f := &req.framing; !defaults {
		f.noConnection, f.noLength, f.noEncoding = true, true, true
	}
	if jsbind.IsArray(headers) {
		req.fixHeadWith(headers)
		return
	}
	eachField(r, headers, req.callSetHeader)
	if given := req.fields.get("host"); jsbind.Truthy(given) && !goja.IsString(given) {
		panic(r.InvalidArgType("options.headers.host", given, "string"))
	}
	setHost := cmp.Or(options.Get("setHost"), jsbind.Undefined)
	if (setHost.ToBoolean() || jsbind.IsUndefined(setHost) && defaults) && !jsbind.Truthy(req.fields.get("host")) {
		host := req.host.String()
		if strings.Count(host, ":") > 1 && host[0] != '[' {
			host = "[" + host + "]"
		}
		if port.ToFloat() != defaultPort.ToFloat() {
			host += ":" + port.String()
		}
		req.callSetHeader(r.String("Host"), r.String(host))
	}
	if auth := options.Get("auth"); jsbind.Truthy(auth) && !jsbind.Truthy(req.fields.get("authorization")) {
		req.callSetHeader(r.String("Authorization"), r.String("Basic "+base64.StdEncoding.EncodeToString([]byte(auth.String()))))
	}
	if jsbind.Truthy(req.fields.get("expect")) {
		req.fixHead()
	}
}

func (req *clientRequest) fixHead() { req.fixHeadWith(nil) }

func (req *clientRequest) fixHeadWith(fields jsbind.Value) {
	req.checkHeadOpen("render")
	head := req.newHead()
	head.text = append(httpparser.AppendRequestLine(head.text, req.method, req.path), req.proxyFields...)
	head.store(fields)
}

func (req *clientRequest) connect(options *jsbind.Object) {
	r := req.Realm
	if agent, ok := req.agent.(*jsbind.Object); ok {
		r.Invoke(agent, "addRequest", req.Object, options)
		return
	}
	jsbind.Set(options, "path", jsbind.Get(options, "socketPath"))
	called := false
	created := func(err, socket jsbind.Value) {
		if called {
			return
		}
		called = true
		if err != nil {
			r.NextTick(func() { req.emitError(err) })
		} else {
			r.Invoke(req.Object, "onSocket", socket)
		}
	}
	if thrown := r.Try(func() {
		if socket := r.Invoke(options, "createConnection", options, r.NewFunc(func(c jsbind.Call) jsbind.Value {
			created(stream.AsError(c.Argument(0)), c.Argument(1))
			return jsbind.Undefined
		}).Object); socket.ToBoolean() {
			created(nil, socket)
		}
	}); thrown != nil {
		created(thrown, nil)
	}
}

// whenConnected calls a method of the socket, once there is one and it is open.
func (req *clientRequest) whenConnected(method string, args []jsbind.Value) {
	args = slices.Clone(args)
	req.withWire(func(w wire) {
		if w.flag("connecting") {
			events.Once(req.Realm, w.object, "connect", func([]jsbind.Value) { w.call(method, args...) })
		} else {
			w.call(method, args...)
		}
	})
}

func (m *module) defineRequest() {
	r := m.realm
	class := jsbind.NewClass[clientRequest](r, jsbind.ClassSpec{
		Name: "ClientRequest", Length: 3, Parent: m.outgoing.Constructor,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			options, callback := requestOptions(r, c)
			m.initRequest(this, options, callback)
		},
	})
	m.request = class
	m.addRequestProperties()
	action(class, "onSocket", 2, func(req *clientRequest, c jsbind.Call) {
		req.receiveSocket(wireOf(r, c.Argument(0)), stream.AsError(c.Argument(1)))
	})
	chained(class, "destroy", 1, func(req *clientRequest, c jsbind.Call) { req.cancel(stream.AsError(c.Argument(0))) })
	action(class, "abort", 0, func(req *clientRequest, _ jsbind.Call) {
		if !req.aborted {
			req.aborted = true
			r.NextTick(func() { req.Emit("abort") })
		}
		r.Invoke(req.Object, "destroy")
	})
	chained(class, "setTimeout", 2, func(req *clientRequest, c jsbind.Call) {
		if req.response != nil && req.response.Readable.EndEmitted() {
			return
		}
		milliseconds := r.Number(net.CheckTimeout(r, c.Argument(0), "msecs"))
		req.watchTimeout()
		if callback, ok := jsbind.AsFunc(c.Argument(1)); ok {
			events.OnceFunc(r, req.Object, "timeout", callback)
		}
		req.whenConnected("setTimeout", []jsbind.Value{milliseconds})
	})
	action(class, "clearTimeout", 1, func(req *clientRequest, c jsbind.Call) { r.Invoke(req.Object, "setTimeout", r.Int(0), c.Argument(0)) })
	action(class, "setNoDelay", 1, func(req *clientRequest, c jsbind.Call) { req.whenConnected("setNoDelay", c.Arguments) })
	action(class, "setSocketKeepAlive", 2, func(req *clientRequest, c jsbind.Call) { req.whenConnected("setKeepAlive", c.Arguments) })
}

func (m *module) addRequestProperties() {
	r, class := m.realm, m.request
	jsbind.DefineHidden(class.Prototype, "maxHeadersCount", jsbind.Null)
	addFlags(r, class, map[string]func(*clientRequest) *bool{
		"aborted":      func(req *clientRequest) *bool { return &req.aborted },
		"reusedSocket": func(req *clientRequest) *bool { return &req.reusedSocket },
	})
	class.Field("agent", func(req *clientRequest) jsbind.Value { return req.agent })
	class.Field("host", func(req *clientRequest) jsbind.Value { return req.host })
	class.Field("protocol", func(req *clientRequest) jsbind.Value { return req.protocol })
	class.Field("timeout", func(req *clientRequest) jsbind.Value { return req.timeout })
	class.Field("res", func(req *clientRequest) jsbind.Value {
		if req.response == nil {
			return jsbind.Null
		}
		return req.response.Object
	})
	class.Accessor("method",
		func(req *clientRequest) jsbind.Value { return r.String(req.method) },
		func(req *clientRequest, v jsbind.Value) {
			if !jsbind.IsUndefined(v) {
				req.method = checkToken(r, v, "Method")
			}
		})
	class.Accessor("path", func(req *clientRequest) jsbind.Value { return FromWire(r, req.path) }, (*clientRequest).setPath)
	class.OwnFields("agent", "method", "path", "res", "aborted", "reusedSocket", "host", "protocol")
	class.Enumerate("maxHeadersCount")
}
