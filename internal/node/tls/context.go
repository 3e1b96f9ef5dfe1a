package tls

import (
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
	"github.com/gonode/gonode/jsbind"
)

// A secureContext holds the settings that connections share. context.js checks a
// script's options and fills it in.
type secureContext struct {
	certificates []tls.Certificate
	chains       [][]*x509.Certificate // waiting for their keys
	authorities  []*x509.Certificate
	replacesCAs  bool
	revocations  []*x509.RevocationList
	partialChain bool
	trust        *trustStore // made on first use

	minVersion, maxVersion uint16
	ciphers                []uint16
	groups                 []tls.CurveID
	ticketKeys             []byte
	noTickets              bool
}

func (c *secureContext) config() *tls.Config {
	return &tls.Config{
		Certificates: c.certificates, MinVersion: c.minVersion, MaxVersion: c.maxVersion,
		CipherSuites: c.ciphers, CurvePreferences: c.groups,
		SessionTicketsDisabled: c.noTickets, DynamicRecordSizingDisabled: true,
	}
}

func (c *secureContext) keysForTickets() []byte {
	if c.ticketKeys == nil {
		c.ticketKeys = make([]byte, 48)
		_, _ = rand.Read(c.ticketKeys) // It never fails.
	}
	return c.ticketKeys
}

func (c *secureContext) ticketKey() [32]byte { return sha256.Sum256(c.keysForTickets()) }

func (c *secureContext) trustIn(m *module) *trustStore {
	defaults := m.defaultTrust()
	if !c.replacesCAs && c.authorities == nil && c.revocations == nil && !c.partialChain {
		return defaults
	}
	own := c.authorities
	replaces := c.replacesCAs
	if c.trust == nil {
		c.trust = &trustStore{revocations: c.revocations, partialChain: c.partialChain, authorities: func() []*x509.Certificate {
			if replaces {
				return own
			}
			return slices.Concat(defaults.authorities(), own)
		}}
		c.trust.asksKeychain = defaults.asksKeychain && !replaces
	}
	return c.trust
}

// acceptableIssuers tells a client which certificates the server would take.
func (c *secureContext) acceptableIssuers() *x509.CertPool {
	pool := x509.NewCertPool()
	for _, cert := range c.authorities {
		pool.AddCert(cert)
	}
	return pool
}

func parsePrivateKey(der []byte) (key any, err error) {
	key, err = x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		key, err = x509.ParsePKCS1PrivateKey(der)
		if err != nil {
			key, err = x509.ParseECPrivateKey(der)
		}
	}
	return key, err
}

// addKey joins a key to the chain that it belongs to, and reports whether there is
// one, or there are no chains at all.
func (c *secureContext) addKey(key any) bool {
	signer, ok := key.(crypto.Signer)
	if !ok {
		return false
	}
	for _, chain := range c.chains {
		if public, ok := chain[0].PublicKey.(interface{ Equal(crypto.PublicKey) bool }); ok && public.Equal(signer.Public()) {
			if len(chain) == 1 {
				chain = follow(chain[0], c.authorities) // OpenSSL completes a chain from the store.
			}
			own := tls.Certificate{PrivateKey: signer, Leaf: chain[0]}
			for _, cert := range chain {
				own.Certificate = append(own.Certificate, cert.Raw)
			}
			c.certificates = append(c.certificates, own)
			return true
		}
	}
	return len(c.chains) == 0
}

func (m *module) bytesOf(v jsbind.Value) []byte {
	if data, ok := m.realm.Bytes(v); ok {
		return slices.Clone(data)
	}
	return []byte(v.String())
}

// readKey reads a PEM key. Decrypting one is left to node:crypto.
func (m *module) readKey(text, passphrase jsbind.Value) any {
	r := m.realm
	blocks := pemBlocks(m.bytesOf(text), "PRIVATE KEY")
	if len(blocks) > 0 && (strings.HasPrefix(blocks[0].Type, "ENCRYPTED") || blocks[0].Headers["DEK-Info"] != "") {
		input, form := r.NewObject(), r.NewObject()
		jsbind.Set(input, "key", text)
		jsbind.Set(input, "passphrase", passphrase)
		jsbind.Set(form, "type", r.String("pkcs8"))
		jsbind.Set(form, "format", r.String("der"))
		key := r.Invoke(r.Require("crypto").(*jsbind.Object), "createPrivateKey", input).(*jsbind.Object)
		blocks[0] = &pem.Block{Bytes: m.bytesOf(r.Invoke(key, "export", form))}
	}
	if len(blocks) > 0 {
		if key, err := parsePrivateKey(blocks[0].Bytes); err == nil {
			return key
		}
	}
	panic(libraryError(r, "ERR_OSSL_", "DECODER routines", "unsupported", "not a PEM private key of a known type"))
}

func (m *module) defineContext() {
	r := m.realm
	m.contexts = jsbind.NewClass[secureContext](r, jsbind.ClassSpec{
		Name: "SecureContext", Init: func(this *jsbind.Object, _ jsbind.Call) { jsbind.Attach(this, new(secureContext)) },
	})
	m.addCredentialSetters()
	m.addProtocolSetters()
	m.contexts.Method("getTicketKeys", 0, func(c *secureContext, _ jsbind.Call) jsbind.Value {
		return buffer.New(r, slices.Clone(c.keysForTickets()))
	})
}

func (m *module) setter(name string, set func(c *secureContext, value, other jsbind.Value)) {
	m.contexts.Method(name, 1, func(c *secureContext, call jsbind.Call) jsbind.Value {
		set(c, call.Argument(0), call.Argument(1))
		c.trust = nil
		return nil
	})
}

func (m *module) addCredentialSetters() {
	r := m.realm
	m.setter("addCACert", func(c *secureContext, text, replaces jsbind.Value) {
		certs, _ := parseCertificates(m.bytesOf(text)) // As in Node, what is not a certificate is skipped.
		c.authorities, c.replacesCAs = slices.Concat(c.authorities, certs), c.replacesCAs || replaces.ToBoolean()
	})
	m.setter("setCert", func(c *secureContext, text, _ jsbind.Value) {
		chain, err := parseCertificates(m.bytesOf(text))
		if err != nil {
			panic(libraryError(r, "ERR_OSSL_PEM_", "PEM routines", "ASN1 lib", err.Error()))
		}
		if len(chain) == 0 {
			panic(libraryError(r, "ERR_OSSL_PEM_", "PEM routines", "no start line", ""))
		}
		c.chains = append(c.chains, chain)
	})
	m.setter("setKey", func(c *secureContext, text, passphrase jsbind.Value) {
		if !c.addKey(m.readKey(text, passphrase)) {
			r.Check(ossl.KeyMismatch)
		}
	})
	m.setter("addCRL", func(c *secureContext, text, _ jsbind.Value) {
		blocks := pemBlocks(m.bytesOf(text), "CRL")
		if len(blocks) == 0 {
			panic(r.Error("ERR_CRYPTO_OPERATION_FAILED", "Failed to parse CRL"))
		}
		for _, block := range blocks {
			list, err := parseRevocations(block.Bytes)
			if err != nil {
				panic(r.Error("ERR_CRYPTO_OPERATION_FAILED", "Failed to parse CRL"))
			}
			c.revocations = append(slices.Clip(c.revocations), list)
		}
	})
	m.setter("loadPKCS12", func(c *secureContext, archive, passphrase jsbind.Value) {
		key, leaf, others, err := pkcs12.DecodeChain(m.bytesOf(archive), passphrase.String())
		if errors.Is(err, pkcs12.ErrIncorrectPassword) {
			panic(r.NewError("Error", "mac verify failure"))
		} else if err != nil && strings.Contains(err.Error(), "key missing") {
			panic(r.Error("ERR_CRYPTO_OPERATION_FAILED", "Unable to load private key from PFX data"))
		} else if err != nil {
			panic(r.NewError("Error", "not enough data: "+err.Error()))
		}
		c.authorities = slices.Concat(c.authorities, others)
		c.chains = append(c.chains, append([]*x509.Certificate{leaf}, others...))
		c.addKey(key)
	})
	m.setter("setAllowPartialTrustChain", func(c *secureContext, _, _ jsbind.Value) { c.partialChain = true })
}

// The secureOptions bits that crypto/tls has a counterpart for.
const (
	optionNoTicket = 1 << 14
	optionNoTLS10  = 1 << 26
	optionNoTLS12  = 1 << 27
	optionNoTLS11  = 1 << 28
	optionNoTLS13  = 1 << 29
)

func (m *module) addProtocolSetters() {
	r := m.realm
	version := func(name jsbind.Value, bound string) uint16 {
		parsed, ok := parseVersion(name.String())
		if !ok {
			panic(r.TypeError("ERR_TLS_INVALID_PROTOCOL_VERSION", "%s is not a valid %s TLS protocol version",
				r.Invoke(r.Intrinsic("JSON"), "stringify", name), bound))
		}
		return parsed
	}
	m.setter("setVersions", func(c *secureContext, low, high jsbind.Value) {
		c.minVersion, c.maxVersion = version(low, "minimum"), version(high, "maximum")
	})
	m.setter("setOptions", func(c *secureContext, value, _ jsbind.Value) {
		bits := value.ToInteger()
		banned := func(version uint16) bool {
			return bits&[]int64{optionNoTLS10, optionNoTLS11, optionNoTLS12, optionNoTLS13}[version-tls.VersionTLS10] != 0
		}
		for c.minVersion < c.maxVersion && banned(c.minVersion) {
			c.minVersion++
		}
		for c.maxVersion > tls.VersionTLS10 && banned(c.maxVersion) {
			c.maxVersion--
		}
		c.noTickets = bits&optionNoTicket != 0
	})
	m.setter("setCiphers", func(c *secureContext, list, _ jsbind.Value) {
		var namesModern bool
		c.ciphers, namesModern = parseCiphers(list.String())
		if c.ciphers == nil && !namesModern {
			panic(libraryError(r, "ERR_SSL_", "SSL routines", "no cipher match", ""))
		} else if c.ciphers == nil {
			c.minVersion = tls.VersionTLS13
		}
	})
	m.setter("requireKeyBits", func(c *secureContext, bits, _ jsbind.Value) {
		for _, own := range c.certificates {
			if rsaKeyBelow(own.Leaf, int(bits.ToInteger())) {
				panic(libraryError(r, "ERR_SSL_", "SSL routines", "ee key too small", ""))
			}
		}
	})
	m.setter("setECDHCurve", func(c *secureContext, list, _ jsbind.Value) {
		c.groups = parseGroups(list.String())
		if c.groups == nil && list.String() != "auto" {
			panic(r.Error("ERR_CRYPTO_OPERATION_FAILED", "Failed to set ECDH curve"))
		}
	})
	m.setter("setTicketKeys", func(c *secureContext, keys, _ jsbind.Value) { c.ticketKeys = m.bytesOf(keys) })
}
