package crypto

import (
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/jsbind"
)

// A purpose is why a key argument is read, which decides what it may be.
type purpose int

const (
	usePublic purpose = iota
	usePrivate
	createPublic
	createPrivate
)

func (m *module) isData(v jsbind.Value) bool {
	_, ok := buffer.Memory(m.Realm, v)
	return ok || jsbind.TypeOf(v) == "string"
}

// readKey reads a key, its encoded form, or an object with either as its key property.
func (m *module) readKey(v jsbind.Value, why purpose) *keys.Key {
	private := why == usePrivate || why == createPrivate
	data, options, name := v, jsbind.Undefined, "key"
	if _, isObject := v.(*jsbind.Object); isObject && keyOf(v) == nil && !m.isData(v) {
		data, options, name = jsbind.Get(v, "key"), v, "key.key"
	}
	if k := keyOf(data); k != nil && why != createPrivate {
		if why == usePublic {
			m.checkKeyKind(k, "private or public")
		} else {
			m.checkKeyKind(k, "private")
		}
		return k.Key
	}
	if jsbind.Get(options, "format").String() == "jwk" {
		return m.readJWK(m.CheckObject(data, name), private)
	}
	if !m.isData(data) {
		expected := []string{"ArrayBuffer", "Buffer", "TypedArray", "DataView", "string", "KeyObject", "CryptoKey"}
		if why == createPrivate {
			expected = expected[:5]
		}
		panic(m.InvalidArgType(name, data, expected...))
	}
	format := keys.Format{PEM: m.isPEM(options, "options", true)}
	if kind := jsbind.Get(options, "type"); !format.PEM || !jsbind.IsUndefined(kind) {
		format.Type = m.checkContainer(kind, "options.type", !private, true)
	}
	format.Passphrase = m.passphrase(options, "options")
	key, err := keys.Parse(m.input(data, jsbind.Get(options, "encoding"), "key"), format, private)
	m.Check(err)
	return key
}

func (m *module) isPEM(options jsbind.Value, name string, optional bool) bool {
	format := jsbind.Get(options, "format")
	if optional && jsbind.IsUndefined(format) {
		return true
	}
	if jsbind.TypeOf(format) != "string" || format.String() != "pem" && format.String() != "der" {
		panic(m.InvalidArgValue(name+".format", format, "is invalid"))
	}
	return format.String() == "pem"
}

func (m *module) checkContainer(v jsbind.Value, name string, public, private bool) string {
	kind := v.String()
	if kind == "pkcs1" || public && kind == "spki" || private && (kind == "pkcs8" || kind == "sec1") {
		return kind
	}
	panic(m.InvalidArgValue(name, v, "is invalid"))
}

// passphrase returns nil only if the options have none.
func (m *module) passphrase(options jsbind.Value, name string) []byte {
	v := jsbind.Get(options, "passphrase")
	if jsbind.IsUndefined(v) {
		return nil
	}
	if !m.isData(v) {
		panic(m.InvalidArgValue(name+".passphrase", v, "is invalid"))
	}
	return append([]byte{}, m.input(v, jsbind.Get(options, "encoding"), "passphrase")...)
}

func (m *module) readJWK(jwk *jsbind.Object, private bool) *keys.Key {
	keyType, curve := m.CheckOneOf(jsbind.Get(jwk, "kty"), "key.kty", "RSA", "EC", "OKP", "AKP"), ""
	switch crv := jsbind.Get(jwk, "crv"); keyType {
	case "EC":
		m.CheckString(crv, "key.crv")
		curve = m.CheckOneOf(crv, "key.crv", "P-256", "secp256k1", "P-384", "P-521")
	case "AKP":
		curve = m.CheckOneOf(jsbind.Get(jwk, "alg"), "key.alg", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
	case "OKP":
		m.CheckString(crv, "key.crv")
		curve = m.CheckOneOf(crv, "key.crv", "Ed25519", "Ed448", "X25519", "X448")
	}
	key, err := keys.FromJWK(keyType, curve, func(name string) []byte {
		m.CheckString(jsbind.Get(jwk, name), "key."+name)
		return encoding.Base64URL.Encode(m.ToString(jwk.Get(name)))
	}, private)
	m.Check(err)
	return key
}

func (m *module) incompatible(container, reason string) *jsbind.Object {
	return m.Error("ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS", "The selected key encoding %s %s.", container, reason)
}

// outputFormat reads the options of an export. JWK is the type "jwk".
func (m *module) outputFormat(options jsbind.Value, name, keyType string, private bool) keys.Format {
	if jsbind.Get(options, "format").String() == "jwk" {
		if private && !jsbind.IsUndefined(jsbind.Get(options, "passphrase")) {
			panic(m.incompatible("jwk", "does not support encryption"))
		}
		return keys.Format{Type: "jwk"}
	}
	format := keys.Format{PEM: m.isPEM(options, name, false)}
	format.Type = m.checkContainer(jsbind.Get(options, "type"), name+".type", !private, private)
	if format.Type == "pkcs1" && keyType != "rsa" {
		panic(m.incompatible("pkcs1", "can only be used for RSA keys"))
	}
	if format.Type == "sec1" && keyType != "ec" {
		panic(m.incompatible("sec1", "can only be used for EC keys"))
	}
	cipher, passphrase := jsbind.Get(options, "cipher"), jsbind.Get(options, "passphrase")
	if !private || jsbind.IsNullish(cipher) && jsbind.IsUndefined(passphrase) {
		return format
	}
	if jsbind.TypeOf(cipher) != "string" {
		panic(m.InvalidArgValue(name+".cipher", cipher, "is invalid"))
	}
	if !format.PEM && format.Type != "pkcs8" {
		panic(m.incompatible(format.Type, "does not support encryption"))
	}
	format.Passphrase = m.passphrase(options, name)
	if format.Passphrase == nil {
		panic(m.InvalidArgValue(name+".passphrase", passphrase, "is invalid"))
	}
	format.Cipher = m.checkCipher(cipher.String())
	return format
}

// writeKey exports a key. With no format it gives a KeyObject.
func (m *module) writeKey(key *keys.Key, format keys.Format) jsbind.Value {
	switch format.Type {
	case "":
		return m.wrapKey(&keyObject{Key: key})
	case "jwk":
		members, err := key.JWK()
		m.Check(err)
		jwk := m.record()
		for _, member := range members {
			jsbind.Define(jwk, member[0], m.String(member[1]))
		}
		return jwk
	}
	data, err := key.Export(format)
	m.Check(err)
	if format.PEM {
		return m.String(string(data))
	}
	return buffer.New(m.Realm, data)
}
