// Package tls owns node:tls and node:https, on crypto/tls. Records are handled on
// the loop and handshakes on the thread pool.
package tls

import (
	"crypto/x509"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed context.js
	contextSource string
	//go:embed socket.js
	socketSource string
	//go:embed server.js
	serverSource string

	contextScript = jsbind.NewScript("node:internal/tls/context", contextSource)
	socketScript  = jsbind.NewScript("node:internal/tls/socket", socketSource)
	serverScript  = jsbind.NewScript("node:internal/tls/server", serverSource)
)

type module struct {
	realm    *jsbind.Realm
	contexts *jsbind.Class[secureContext]
	trust    *trustStore
	extra    func() []*x509.Certificate
	scratch  [][]byte
	steps    stepQueue
}

// takeScratch lends a buffer for a few records. The borrower appends it to scratch again.
func (m *module) takeScratch() []byte {
	last := len(m.scratch) - 1
	if last < 0 {
		return make([]byte, 0, 80<<10)
	}
	taken := m.scratch[last]
	m.scratch = m.scratch[:last]
	return taken
}

// Module builds node:tls.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := &module{realm: r}, r.NewObject()
	m.extra = sync.OnceValue(m.readExtraRoots)
	m.defineContext()
	m.addDefaults(exports)
	m.addRoots(exports)
	r.Method(exports, "checkServerIdentity", 2, func(c jsbind.Call) jsbind.Value {
		return checkServerIdentity(r, c.Argument(0), c.Argument(1))
	})

	shared := r.NewObject()
	jsbind.Set(shared, "tls", exports)
	jsbind.Set(shared, "Context", m.contexts.Constructor)
	jsbind.Set(shared, "Session", m.sessionClass())
	if path, given := r.Host.Flag("tls-keylog"); given {
		jsbind.Set(shared, "keyLogFile", r.String(path))
	}
	// Each script adds to the exports. Many packages load tls and never use it.
	for script, names := range map[*jsbind.Script][]string{
		contextScript: {"SecureContext", "createSecureContext", "convertALPNProtocols"},
		socketScript:  {"TLSSocket", "connect"},
		serverScript:  {"Server", "createServer"},
	} {
		var result jsbind.Value
		for _, name := range names {
			r.Lazy(exports, name, func() jsbind.Value {
				if result == nil {
					result = script.Run(r, shared)
				}
				return jsbind.Get(result, name)
			})
		}
	}
	return exports
}

func (m *module) addDefaults(exports *jsbind.Object) {
	r, low, high := m.realm, "TLSv1.2", "TLSv1.3"
	for _, version := range []string{"1.3", "1.2", "1.1", "1.0"} {
		if r.Host.HasFlag("tls-min-v" + version) {
			low = "TLSv" + strings.TrimSuffix(version, ".0")
		}
	}
	if r.Host.HasFlag("tls-max-v1.2") && !r.Host.HasFlag("tls-max-v1.3") {
		high = "TLSv1.2"
	}
	var names []string
	for _, suite := range suites() {
		names = append(names, suiteName(suite.ID))
	}
	jsbind.Define(exports, "DEFAULT_MIN_VERSION", r.String(low))
	jsbind.Define(exports, "DEFAULT_MAX_VERSION", r.String(high))
	jsbind.Define(exports, "DEFAULT_ECDH_CURVE", r.String("auto"))
	jsbind.Define(exports, "DEFAULT_CIPHERS", r.String(strings.Join(names, ":")))
	jsbind.Define(exports, "CLIENT_RENEG_LIMIT", r.Int(3))
	jsbind.Define(exports, "CLIENT_RENEG_WINDOW", r.Int(600))
	r.Method(exports, "getCiphers", 0, func(jsbind.Call) jsbind.Value {
		return r.Strings(slices.Sorted(strings.SplitSeq(strings.ToLower(strings.Join(names, ":")), ":")))
	})
}
