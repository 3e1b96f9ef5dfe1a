package proxy

import (
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

// A route is the proxy of one agent.
type route struct {
	settings *Settings
	server   *Server
	// tunnels is set for https. A plain request is handed to the proxy as it is.
	tunnels bool
}

// AddAgentHooks gives the script of http.Agent the two functions that it needs:
// useProxy(agent, env), and connectByProxy(agent, request, options, callback), which
// returns false if the target is to be reached directly.
func AddAgentHooks(r *jsbind.Realm, hooks *jsbind.Object) {
	m := moduleOf(r)
	r.Method(hooks, "useProxy", 2, func(c jsbind.Call) jsbind.Value {
		m.configure(c.Argument(0).ToObject(r.VM), settingsOf(c.Argument(1)))
		return jsbind.Undefined
	})
	r.Method(hooks, "connectByProxy", 4, func(c jsbind.Call) jsbind.Value {
		route := m.routeFor(c.Argument(0), c.Argument(2))
		if route == nil {
			return r.Bool(false)
		}
		server, connect := route.server.describe(r, jsbind.Get(c.Argument(1), "shouldKeepAlive").ToBoolean()), "connectPlain"
		if route.tunnels {
			connect = "connectSecure"
		}
		m.call(connect, append([]jsbind.Value{server}, c.Arguments...)...)
		return r.Bool(true)
	})
}

// WithGlobalSettings applies the environment's proxy, if that has been asked for, to
// the globalAgent among some exports, and returns them.
func WithGlobalSettings(r *jsbind.Realm, exports jsbind.Value) jsbind.Value {
	if usesEnvironment(r.Host) {
		agent := jsbind.Get(exports, "globalAgent").ToObject(r.VM)
		jsbind.Set(agent.Get("options").ToObject(r.VM), "proxyEnv", jsbind.Get(r.Require("process"), "env"))
		moduleOf(r).configure(agent, readSettings(r.Host.Env.Get))
	}
	return exports
}

func (m *module) configure(agent *jsbind.Object, settings *Settings) {
	tunnels, text := jsbind.Get(agent, "protocol").String() == "https:", settings.http
	if tunnels {
		text = settings.https
	}
	// As in Node, an agent passes over a proxy of another kind, such as SOCKS.
	if url, ok := weburl.Parse(text, nil); text == "" || ok && url.Scheme != "http" && url.Scheme != "https" {
		return
	}
	server, err := parseServer(text)
	m.r.Check(err)

	holder := m.r.NewObject()
	jsbind.Attach(holder, &route{settings, server, tunnels})
	jsbind.DefineSymbol(agent, m.routeKey, holder)
}

// routeFor returns nil unless an agent sends a request with these options to a proxy.
func (m *module) routeFor(agent, options jsbind.Value) *route {
	object, ok := agent.(*jsbind.Object)
	if !ok {
		return nil
	}
	found := jsbind.StateOf[route](jsbind.OrUndefined(object.GetSymbol(m.routeKey)))
	if found == nil || jsbind.Get(options, "socketPath").ToBoolean() {
		return nil
	}
	if found.settings.exempts(jsbind.Get(options, "host").String(), jsbind.Get(options, "port").String(), false) {
		return nil
	}
	return found
}

// Forwarding returns the origin to put before the path of a plain request that an agent
// hands to a proxy, and the header lines to add. For any other request both are empty.
func Forwarding(r *jsbind.Realm, agent, options jsbind.Value, keepAlive bool) (origin, fields string) {
	route := moduleOf(r).routeFor(agent, options)
	if route == nil {
		return "", ""
	}
	host, port := jsbind.Get(options, "host").String(), jsbind.Get(options, "port").String()
	if strings.ContainsFunc(host+port, func(c rune) bool { return c <= ' ' || strings.ContainsRune("/@?#", c) }) {
		panic(r.TypeError("ERR_INVALID_CHAR", `Invalid character in header content ["Host"]`))
	}
	if route.tunnels {
		return "", ""
	}
	if strings.Contains(host, ":") && host[0] != '[' {
		host = "[" + host + "]"
	}
	fields = route.server.fields(keepAlive)
	if !keepAlive {
		fields += "proxy-connection: close\r\n"
	}
	return "http://" + strings.TrimSuffix(host+":"+port, ":80"), fields
}
