package proxy

import (
	"cmp"
	_ "embed"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

//go:embed connect.js
var connectSource string

var connectScript = jsbind.NewScript("node:internal/proxy", connectSource)

type module struct {
	r *jsbind.Realm
	// global is what fetch and the global agents go by, or nil for no proxy.
	global *Settings
	// routeKey names the property that holds an agent's route.
	routeKey *goja.Symbol
	glue     *jsbind.Object
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.r, m.routeKey = r, goja.NewSymbol("proxy")
		if usesEnvironment(r.Host) {
			m.global = readSettings(r.Host.Env.Get)
		}
	})
}

func usesEnvironment(host *jsbind.Host) bool {
	if host.HasFlag("no-use-env-proxy") {
		return false
	}
	return host.HasFlag("use-env-proxy") || host.Env.Get("NODE_USE_ENV_PROXY") == "1"
}

// call runs a function of connect.js.
func (m *module) call(name string, args ...jsbind.Value) jsbind.Value {
	if m.glue == nil {
		m.glue = connectScript.Run(m.r, nil).(*jsbind.Object)
	}
	return m.r.Invoke(m.glue, name, args...)
}

func settingsOf(env jsbind.Value) *Settings {
	return readSettings(func(name string) string {
		if value := jsbind.Get(env, name); value.ToBoolean() {
			return value.String()
		}
		return ""
	})
}

// ForFetch returns the proxy through which fetch reaches a URL, or nil if there is none.
func ForFetch(r *jsbind.Realm, url *weburl.URL) (*Server, error) {
	settings, secure := moduleOf(r).global, url.Scheme == "https"
	if settings == nil || settings.exempts(url.Host, cmp.Or(url.Port, defaultPort(secure)), true) {
		return nil, nil
	}
	chosen := settings.http
	if secure {
		chosen = cmp.Or(settings.https, settings.http)
	}
	if chosen == "" {
		return nil, nil
	}
	return parseServer(chosen)
}

// Tunnel asks the proxy for a connection to a URL's host, and returns the socket. It
// is the caller's once done has run with no failure, and may be destroyed before that.
func (s *Server) Tunnel(r *jsbind.Realm, url *weburl.URL, done func(failure jsbind.Value)) jsbind.Value {
	target := url.Host + ":" + cmp.Or(url.Port, defaultPort(url.Scheme == "https"))
	fields := "host: " + url.HostPort() + "\r\nconnection: close\r\n" + s.fields(true)
	callback := r.NewFunc(func(c jsbind.Call) jsbind.Value {
		var failure jsbind.Value
		if c.Argument(0).ToBoolean() {
			failure = c.Argument(0)
		}
		done(failure)
		return jsbind.Undefined
	})
	return moduleOf(r).call("openTunnel", s.describe(r, true), r.String(target), r.String(fields), callback.Object)
}

// SetGlobal is http.setGlobalProxyFromEnv.
func SetGlobal(r *jsbind.Realm, env jsbind.Value) jsbind.Value {
	if jsbind.IsUndefined(env) {
		env = jsbind.Get(r.Require("process"), "env")
	}
	m, settings := moduleOf(r), settingsOf(r.CheckObject(env, "proxyEnv"))
	var replaced []jsbind.Value
	for _, choice := range [][2]string{{"http", settings.http}, {"https", settings.https}} {
		name := choice[0]
		text := choice[1]
		if text != "" {
			_, err := parseServer(text)
			r.Check(err)
			replaced = append(replaced, r.Require(name))
		}
	}

	restoreAgents := r.CheckFunc(m.call("replaceGlobalAgents", r.NewArray(replaced...), env), "restore")
	previous := m.global
	if len(replaced) > 0 {
		m.global = settings
	}
	return r.NewFunction("restore", 0, func(jsbind.Call) jsbind.Value {
		m.global = previous
		return restoreAgents.Call(jsbind.Undefined)
	})
}
