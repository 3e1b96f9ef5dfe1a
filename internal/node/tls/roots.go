package tls

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) readExtraRoots() []*x509.Certificate {
	path := m.realm.Host.Env.Get("NODE_EXTRA_CA_CERTS")
	if path == "" {
		return nil
	}
	text, err := m.realm.Host.Files().ReadFile(path)
	if err != nil {
		process.Print(m.realm, process.Stderr, fmt.Sprintf("Warning: Ignoring extra certs from `%s`, load failed: %v\n", path, err))
	}
	roots, _ := parseCertificates(text)
	return roots
}

func (m *module) defaultTrust() *trustStore {
	if m.trust == nil {
		added := m.extra()
		host := m.realm.Host
		usesSystem := host.HasFlag("use-system-ca") || host.Env.Get("NODE_USE_SYSTEM_CA") == "1"
		if usesSystem {
			added = slices.Concat(systemRoots(host), added)
		}
		m.trust = &trustStore{
			authorities:  func() []*x509.Certificate { return slices.Concat(bundledRoots(), added) },
			asksKeychain: usesSystem && runtime.GOOS == "darwin",
		}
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
		texts[i] = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Raw}))
		if slices.Contains(bundledRoots(), root) {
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
