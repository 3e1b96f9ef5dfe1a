// Package crypto owns node:crypto and Web Crypto. It checks arguments and shapes
// results; the algorithms are those of Go's libraries.
package crypto

import (
	_ "embed"
	"strings"

	"github.com/gonode/gonode/internal/node/crypto/ciphers"
	"github.com/gonode/gonode/jsbind"
)

// constantTable has a name and a value on each line, as OpenSSL numbers them.
//
//go:embed constants.txt
var constantTable string

type module struct {
	*jsbind.Realm
	// built holds the exports of the parts defined so far, safe from scripts' patches.
	built   *jsbind.Object
	defined map[string]bool

	ciphers    ciphers.Table
	keyClasses map[string]*jsbind.Class[keyObject] // by keyObject.kind
	webKeys    *jsbind.Class[cryptoKey]
	webScript  *jsbind.Object
}

// A part is a set of exports that are built together when the first is read.
type part struct {
	names  string
	define func(*module)
}

func parts() []part {
	return []part{
		{"createHash createHmac hash getHashes Hash Hmac", (*module).defineHashes},
		{"randomBytes randomFill randomFillSync randomInt randomUUID randomUUIDv7 getRandomValues timingSafeEqual", (*module).defineRandom},
		{"constants getFips setFips fips setEngine secureHeapUsed", (*module).defineSettings},
		{"createCipheriv createDecipheriv Cipheriv Decipheriv getCiphers getCipherInfo", (*module).defineCiphers},
		{"pbkdf2 pbkdf2Sync scrypt scryptSync hkdf hkdfSync argon2 argon2Sync", (*module).defineDerivations},
		{"KeyObject createSecretKey createPublicKey createPrivateKey", (*module).defineKeys},
		{"sign verify createSign createVerify Sign Verify publicEncrypt privateDecrypt privateEncrypt publicDecrypt", (*module).defineSignatures},
		{"generateKey generateKeySync generateKeyPair generateKeyPairSync generatePrime generatePrimeSync checkPrime checkPrimeSync", (*module).defineGenerators},
		{"diffieHellman createDiffieHellman createDiffieHellmanGroup getDiffieHellman DiffieHellman DiffieHellmanGroup", (*module).defineDiffieHellman},
		{"encapsulate decapsulate", (*module).defineEncapsulation},
		{"createECDH ECDH getCurves", (*module).defineECDH},
		{"X509Certificate", (*module).defineCertificate},
		{"Certificate", (*module).defineSPKAC},
		{"webcrypto subtle", (*module).defineWeb},
	}
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		*m = module{Realm: r, built: r.NewObject(), defined: map[string]bool{}}
	})
}

// Module builds node:crypto.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	for _, p := range parts() {
		for name := range strings.FieldsSeq(p.names) {
			r.Lazy(exports, name, func() jsbind.Value { return m.load(p).Get(name) })
		}
	}
	for _, alias := range []string{"pseudoRandomBytes", "prng", "rng"} {
		r.HiddenLazy(exports, alias, func() jsbind.Value {
			if r.Host.HasFlag("pending-deprecation") {
				r.Deprecate("DEP0115", "crypto."+alias+" is deprecated.")
			}
			return m.need("randomBytes").Get("randomBytes")
		})
	}
	return exports
}

// Global returns the builder of webcrypto, Crypto, CryptoKey or SubtleCrypto.
func Global(name string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value { return moduleOf(r).need("webcrypto").Get(name) }
}

func (m *module) load(p part) *jsbind.Object {
	if !m.defined[p.names] {
		m.defined[p.names] = true
		p.define(m)
	}
	return m.built
}

// need builds the part whose first export has the given name.
func (m *module) need(name string) *jsbind.Object {
	for _, p := range parts() {
		if strings.HasPrefix(p.names+" ", name+" ") {
			m.load(p)
		}
	}
	return m.built
}

func (m *module) export(name string, length int, native jsbind.Native) *jsbind.Object {
	return m.Method(m.built, name, length, native)
}

// exportClass exports a constructor along with its create function.
func (m *module) exportClass(name string, length int, constructor *jsbind.Object) {
	jsbind.Define(m.built, name, constructor)
	m.export("create"+name, length, func(c jsbind.Call) jsbind.Value { return m.Construct(constructor, c.Arguments...) })
}

func (m *module) defineSettings() {
	constants := m.CreateObject(nil)
	for line := range strings.Lines(constantTable) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasSuffix(name, "CipherList") {
			jsbind.Define(constants, name, m.String(text))
		} else {
			jsbind.DefineConstant(constants, name, m.String(text).ToNumber())
		}
	}
	jsbind.Define(m.built, "constants", constants)
	jsbind.Define(m.built, "fips", m.Int(0))
	m.export("getFips", 0, func(jsbind.Call) jsbind.Value { return m.Int(0) })
	m.export("setFips", 1, func(c jsbind.Call) jsbind.Value {
		if jsbind.Truthy(c.Argument(0)) {
			panic(m.Unsupported("FIPS mode"))
		}
		return nil
	})
	m.export("setEngine", 2, func(c jsbind.Call) jsbind.Value {
		panic(m.Error("ERR_CRYPTO_ENGINE_UNKNOWN", `Engine "%s" was not found`, m.CheckString(c.Argument(0), "id")))
	})
	m.export("secureHeapUsed", 0, func(jsbind.Call) jsbind.Value {
		return m.record("total", 0, "used", 0, "utilization", m.Int(0), "min", 2)
	})
}

// lightMethod adds a method that works without first making its receiver a stream.
func lightMethod[T any](m *module, class *jsbind.Class[T], name string, length int, method func(*T, jsbind.Call) jsbind.Value) {
	m.Method(class.Prototype, name, length, func(c jsbind.Call) jsbind.Value {
		self := jsbind.PartialStateOf[T](c.This)
		if self == nil {
			self = class.Self(c.This)
		}
		return method(self, c)
	})
}
