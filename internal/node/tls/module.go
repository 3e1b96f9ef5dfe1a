// Package tls owns node:tls and node:https, on crypto/tls. Records are handled on
// the loop and handshakes on the thread pool.
package tls

import (
	"crypto/x509"
	_ "embed"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed context.js
	contextSource string
	//go:embed socket.js
	socketSource string
	//go:embed server.js
	serverSource string
	//go:embed agent.js
	agentSource string

	contextScript = jsbind.NewScript("node:internal/tls/context", contextSource)
	socketScript  = jsbind.NewScript("node:internal/tls/socket", socketSource)
	serverScript  = jsbind.NewScript("node:internal/tls/server", serverSource)
	agentScript   = jsbind.NewScript("node:https", agentSource)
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
	m, exports := &module{realm: r}, r.VM.NewObject()
	m.extra = sync.OnceValue(m.readExtraRoots)
	m.defineContext()
	m.addDefaults(exports)
	m.addRoots(exports)
	r.Method(exports, "checkServerIdentity", 2, func(c jsbind.Call) jsbind.Value {
		return checkServerIdentity(r, c.Argument(0), c.Argument(1))
	})

	shared := r.VM.NewObject()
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

func (m *module) readExtraRoots() []*x509.Certificate {
	path := m.realm.Host.Env.Get("NODE_EXTRA_CA_CERTS")
	if path == "" {
		return nil
	}
	text, err := readPermitted(m.realm.Host, path)
	if err != nil {
		process.Print(m.realm, process.Stderr, fmt.Sprintf("Warning: Ignoring extra certs from `%s`, load failed: %v\n", path, err))
	}
	roots, _ := parseCertificates(text)
	return roots
}

func (m *module) defaultTrust() *trustStore {
	if m.trust == nil {
		added := m.extra()
		if host := m.realm.Host; host.HasFlag("use-system-ca") || host.Env.Get("NODE_USE_SYSTEM_CA") == "1" {
			added = slices.Concat(systemRoots(host), added)
		}
		m.trust = &trustStore{authorities: func() []*x509.Certificate { return slices.Concat(bundledRoots(), added) }}
	}
	return m.trust
}

func (m *module) addRoots(exports *jsbind.Object) {
	r, lists := m.realm, map[string]jsbind.Value{}
	list := func(kind string) jsbind.Value {
		if lists[kind] == nil {
			lists[kind] = m.listRoots(kind)
		}
		return lists[kind]
	}
	r.Accessor(exports, "rootCertificates", func(jsbind.Value) jsbind.Value { return list("bundled") }, nil)
	r.Method(exports, "getCACertificates", 0, func(c jsbind.Call) jsbind.Value {
		if jsbind.IsUndefined(c.Argument(0)) {
			return list("default")
		}
		return list(r.CheckString(c.Argument(0), "type"))
	})
	r.Method(exports, "setDefaultCACertificates", 1, func(c jsbind.Call) jsbind.Value {
		roots := m.checkRoots(r.CheckArray(c.Argument(0), "certs"))
		m.trust, lists["default"] = &trustStore{authorities: func() []*x509.Certificate { return roots }}, nil
		return jsbind.Undefined
	})
}

func (m *module) listRoots(kind string) jsbind.Value {
	r := m.realm
	var roots []*x509.Certificate
	switch kind {
	case "default":
		roots = m.defaultTrust().authorities()
	case "bundled":
		roots = bundledRoots()
	case "system":
		roots = systemRoots(r.Host)
	case "extra":
		roots = m.extra()
	default:
		panic(r.InvalidArgValue("type", r.String(kind), "is invalid"))
	}
	texts := make([]string, len(roots))
	for i, root := range roots {
		// Node's bundled certificates have no final newline, and others do.
		if texts[i] = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Raw})); slices.Contains(bundledRoots(), root) {
			texts[i] = strings.TrimSuffix(texts[i], "\n")
		}
	}
	return r.Invoke(r.Intrinsic("Object"), "freeze", r.Strings(texts))
}

func (m *module) checkRoots(texts []jsbind.Value) (roots []*x509.Certificate) {
	r := m.realm
	for i, text := range texts {
		if _, isView := r.Bytes(text); !isView && jsbind.TypeOf(text) != "string" {
			panic(r.InvalidArgType(fmt.Sprintf("certs[%d]", i), text, "string", "ArrayBufferView"))
		}
		certs, err := parseCertificates(m.bytesOf(text))
		if err != nil {
			panic(libraryError(r, "ERR_OSSL_PEM_", "PEM routines", "ASN1 lib", err.Error()))
		}
		for _, cert := range certs {
			if !slices.ContainsFunc(roots, cert.Equal) {
				roots = append(roots, cert)
			}
		}
	}
	if len(texts) > 0 && len(roots) == 0 {
		panic(r.Error("ERR_CRYPTO_OPERATION_FAILED", "No valid certificates found in the provided array"))
	}
	return roots
}

// HTTPS builds node:https.
func HTTPS(r *jsbind.Realm) jsbind.Value {
	exports := r.VM.NewObject()
	http.AddClientFunctions(r, exports, true)
	var agent jsbind.Value
	for _, name := range []string{"Agent", "globalAgent"} {
		r.Lazy(exports, name, func() jsbind.Value {
			if agent == nil {
				agent = agentScript.Run(r, nil)
			}
			return jsbind.Get(agent, name)
		})
	}
	r.Lazy(exports, "Server", func() jsbind.Value { return httpsServer(r) })
	r.Method(exports, "createServer", 2, func(c jsbind.Call) jsbind.Value { return r.Construct(exports.Get("Server"), c.Arguments...) })
	return exports
}

func httpsServer(r *jsbind.Realm) jsbind.Value {
	parent := r.CheckFunc(jsbind.Export("tls", "Server")(r), "Server")
	class := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{
		Name: "Server", Length: 2, Parent: parent.Object,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			given, listener := http.ServerArguments(r, c)
			options := r.Invoke(r.Intrinsic("Object"), "assign", r.VM.NewObject(), given).(*jsbind.Object)
			if options.Get("ALPNProtocols") == nil && options.Get("ALPNCallback") == nil {
				jsbind.Set(options, "ALPNProtocols", r.Strings([]string{"http/1.1"}))
			}
			parent.Call(this, options)
			http.ConfigureServer(r, this, options, listener, "secureConnection")
			r.Invoke(this, "on", r.String("tlsClientError"), r.NewFunc(func(c jsbind.Call) jsbind.Value {
				return r.Invoke(this, "emit", r.String("clientError"), c.Argument(0), c.Argument(1))
			}).Object)
		},
	})
	http.AddServerMethods(r, class.Prototype)
	return class.Constructor
}
