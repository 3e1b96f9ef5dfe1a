package http

import (
	"maps"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// server is the HTTP part of an http.Server or an https.Server. Settings that a
// script may change at any time are properties of the object.
type server struct {
	*events.Emitter
	module      *module
	connections map[*connection]struct{}
	sweeper     *timers.Timer
	draining    bool
	drainBegan  time.Duration

	incomingClass, responseClass *jsbind.Object
	uniqueHeaders                []string
	joinDuplicates, rejectBodies bool
	optimizeEmpty                bool
	settings                     requestSettings
}

// requestSettings are those that every request reads.
type requestSettings struct {
	timeout, keepAliveTimeout, keepAliveTimeoutBuffer *jsbind.Property
	maxRequestsPerSocket, maxHeadersCount             *jsbind.Property
}

func newRequestSettings(r *jsbind.Realm) requestSettings {
	return requestSettings{
		r.NewProperty("timeout"), r.NewProperty("keepAliveTimeout"), r.NewProperty("keepAliveTimeoutBuffer"),
		r.NewProperty("maxRequestsPerSocket"), r.NewProperty("maxHeadersCount"),
	}
}

// ConfigureServer makes a net.Server speak HTTP on the sockets of the named event.
// Options and the request listener may be nil.
func ConfigureServer(r *jsbind.Realm, object *jsbind.Object, options, listener jsbind.Value, event string) {
	connectionListener := ConfigureFallback(r, object, options)
	if listening := net.ServerOf(object); listening != nil {
		listening.AllowHalfOpen = true
		listening.SetNoDelay(!jsbind.IsFalse(jsbind.Get(options, "noDelay")))
	}
	if fn, ok := jsbind.AsFunc(listener); ok {
		events.OnFunc(r, object, "request", fn)
	}
	events.OnFunc(r, object, event, connectionListener)
}

// ConfigureFallback prepares a server to speak HTTP/1 on some of its sockets. It gives
// the method that serves one.
func ConfigureFallback(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value) jsbind.Func {
	m := moduleOf(r)
	s := m.serverOf(object)
	s.configure(options)
	events.On(r, object, "listening", func([]jsbind.Value) { s.scheduleSweep() })
	return m.connectionListener
}

func (m *module) serverOf(object *jsbind.Object) *server {
	s := jsbind.StateOf[server](object)
	if s == nil {
		s = &server{
			Emitter: events.Of(m.realm, object), module: m, connections: map[*connection]struct{}{},
			incomingClass: m.incoming.Constructor, responseClass: m.response.Constructor, settings: newRequestSettings(m.realm),
		}
		jsbind.Attach(object, s)
	}
	return s
}

func (s *server) configure(options jsbind.Value) {
	r := s.Realm
	set := func(name string, value jsbind.Value) { jsbind.Set(s.Object, name, value) }
	number := func(name string, fallback int) int {
		if given := jsbind.Get(options, name); !jsbind.IsUndefined(given) {
			fallback = r.CheckInt(given, name, 0, jsbind.MaxSafeInteger)
		}
		set(name, r.Int(fallback))
		return fallback
	}
	request := number("requestTimeout", 300_000)
	if headers := number("headersTimeout", min(60_000, request)); request > 0 && headers > request {
		panic(r.OutOfRange("headersTimeout", "<= requestTimeout", r.Int(headers)))
	}
	number("keepAliveTimeout", 5_000)
	number("keepAliveTimeoutBuffer", 1_000)
	number("connectionsCheckingInterval", 30_000)
	set("timeout", r.Int(0))
	set("maxHeadersCount", jsbind.Null)
	set("maxRequestsPerSocket", r.Int(0))
	set("httpAllowHalfOpen", r.Bool(false))
	set("requireHostHeader", r.Bool(r.BoolOption(options, "requireHostHeader", true)))
	copyParserOptions(r, options, s.Object)
	if callback := jsbind.Get(options, "shouldUpgradeCallback"); !jsbind.IsUndefined(callback) {
		set("shouldUpgradeCallback", r.CheckFunc(callback, "options.shouldUpgradeCallback").Object)
	}

	s.joinDuplicates = r.BoolOption(options, "joinDuplicateHeaders", false)
	s.rejectBodies = r.BoolOption(options, "rejectNonStandardBodyWrites", false)
	s.optimizeEmpty = r.BoolOption(options, "optimizeEmptyRequests", false)
	s.uniqueHeaders = uniqueNames(jsbind.Get(options, "uniqueHeaders"))
	if class, ok := jsbind.Get(options, "IncomingMessage").(*jsbind.Object); ok {
		s.incomingClass = class
	}
	if class, ok := jsbind.Get(options, "ServerResponse").(*jsbind.Object); ok {
		s.responseClass = class
	}
}

func (s *server) setting(property *jsbind.Property) int64 { return property.Get(s.Object).ToInteger() }

func (s *server) takesUpgrade(in *incoming) bool {
	if in.head.Method == "CONNECT" {
		return true
	}
	if decide, ok := jsbind.AsFunc(s.Lookup("shouldUpgradeCallback")); ok {
		return decide.Call(s.Object, in.Object).ToBoolean()
	}
	return s.Count("upgrade") > 0
}

func (s *server) snapshot() []*connection { return slices.Collect(maps.Keys(s.connections)) }

// scheduleSweep arranges the next check for clients that send too slowly. One
// timer for all is cheaper than one for each request.
func (s *server) scheduleSweep() {
	if s.sweeper == nil {
		s.sweeper = timers.New(s.Realm, s.sweep)
		s.sweeper.SetRef(false)
	}
	s.sweeper.Start(jsbind.Get(s.Object, "connectionsCheckingInterval").ToInteger())
}

func (s *server) sweep() {
	s.scheduleSweep()
	r := s.Realm
	over := func(c *connection, setting string) bool {
		limit := time.Duration(jsbind.Get(s.Object, setting).ToInteger()) * time.Millisecond
		return limit > 0 && r.Loop.Now()-c.began > limit
	}
	for _, c := range s.snapshot() {
		if c.began >= 0 && (c.reading == nil && over(c, "headersTimeout") || over(c, "requestTimeout")) {
			c.began = -1
			c.failed(r.Error("ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"))
		}
	}
}

func (s *server) closeConnections(onlyIdle bool) {
	for _, c := range s.snapshot() {
		if !onlyIdle || c.idle() && !s.draining {
			c.wire.destroy(nil)
		}
	}
}

// handleRejection answers for an async request listener that has failed.
func (s *server) handleRejection(res *response) {
	if res.head != nil || res.ended {
		s.Realm.Invoke(res.Object, "destroy")
		return
	}
	res.fields = fieldList{}
	res.status = s.Realm.Int(500)
	s.Realm.Invoke(res.Object, "end", s.Realm.String(statusText(500)))
}

// AddServerMethods gives a subclass of net.Server the methods of an HTTP server.
func AddServerMethods(r *jsbind.Realm, prototype *jsbind.Object) {
	m, parent := moduleOf(r), prototype.Prototype()
	method := func(name string, length int, body func(*server, jsbind.Call) jsbind.Value) *jsbind.Object {
		return r.NewFunction(name, length, func(c jsbind.Call) jsbind.Value {
			return jsbind.OrUndefined(body(m.serverOf(c.This.ToObject(r.VM)), c))
		})
	}
	add := func(name string, length int, body func(*server, jsbind.Call) jsbind.Value) {
		jsbind.Define(prototype, name, method(name, length, body))
	}
	add("close", 1, func(s *server, c jsbind.Call) jsbind.Value {
		r.Invoke(s.Object, "closeIdleConnections")
		s.sweeper.Stop()
		return r.CheckFunc(parent.Get("close"), "close").Call(c.This, c.Arguments...)
	})
	add("closeAllConnections", 0, func(s *server, _ jsbind.Call) jsbind.Value {
		s.closeConnections(false)
		return nil
	})
	add("closeIdleConnections", 0, func(s *server, _ jsbind.Call) jsbind.Value {
		s.closeConnections(true)
		return nil
	})
	add("setTimeout", 2, func(s *server, c jsbind.Call) jsbind.Value {
		jsbind.Set(s.Object, "timeout", c.Argument(0))
		if callback, ok := jsbind.AsFunc(c.Argument(1)); ok {
			events.OnFunc(r, s.Object, "timeout", callback)
		}
		return c.This
	})
	rejection := r.SymbolFor("nodejs.rejection")
	jsbind.DefineSymbol(prototype, rejection, method("", 0, func(s *server, c jsbind.Call) jsbind.Value {
		if res := jsbind.StateOf[response](c.Argument(3)); res != nil {
			s.handleRejection(res)
			return nil
		}
		return r.CheckFunc(parent.GetSymbol(rejection), "handler").Call(c.This, c.Arguments...)
	}))
}

// ServerArguments sorts out ([options], [requestListener]).
func ServerArguments(r *jsbind.Realm, c jsbind.Call) (options, listener jsbind.Value) {
	options, listener = c.Argument(0), c.Argument(1)
	if jsbind.IsFunction(options) {
		return jsbind.Undefined, options
	}
	if !jsbind.IsNullish(options) {
		r.CheckObject(options, "options")
	}
	return options, listener
}

func (m *module) defineServer() *jsbind.Object {
	r := m.realm
	class := jsbind.NewClass[server](r, jsbind.ClassSpec{
		Name: "Server", Length: 2, Parent: net.ServerClass(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			options, listener := ServerArguments(r, c)
			net.InitServer(r, this, options)
			ConfigureServer(r, this, options, listener, "connection")
		},
	})
	AddServerMethods(r, class.Prototype)
	return class.Constructor
}

// copyParserOptions checks the options that servers and requests share, and makes
// them properties of the object.
func copyParserOptions(r *jsbind.Realm, options jsbind.Value, object *jsbind.Object) {
	if size := jsbind.Get(options, "maxHeaderSize"); !jsbind.IsUndefined(size) {
		jsbind.Set(object, "maxHeaderSize", r.Int(r.CheckInt(size, "maxHeaderSize", 0, jsbind.MaxSafeInteger)))
	}
	if lenient := jsbind.Get(options, "insecureHTTPParser"); !jsbind.IsUndefined(lenient) {
		jsbind.Set(object, "insecureHTTPParser", r.Bool(r.CheckBool(lenient, "options.insecureHTTPParser")))
	}
}

func (m *module) parserSettings(owner *jsbind.Object) (maxHeadSize int, lenient bool) {
	maxHeadSize, lenient = m.maxHeadSize, m.realm.Host.HasFlag("insecure-http-parser")
	if size := jsbind.Get(owner, "maxHeaderSize").ToInteger(); size > 0 {
		maxHeadSize = int(size)
	}
	if given := owner.Get("insecureHTTPParser"); !jsbind.IsUndefined(given) {
		lenient = given.ToBoolean()
	}
	return maxHeadSize, lenient
}

// maxFields takes a maxHeadersCount, and gives the number of headers that a message shows. Zero is all.
func maxFields(limit jsbind.Value) int {
	if goja.IsNumber(limit) {
		return int(limit.ToInteger())
	}
	return 2000
}
