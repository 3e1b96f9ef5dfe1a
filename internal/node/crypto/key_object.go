package crypto

import (
	"bytes"
	"crypto"
	"crypto/subtle"
	"math/big"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/jsbind"
)

// A keyObject is the state of a KeyObject. It never changes, so realms may share it.
type keyObject struct {
	secret []byte
	*keys.Key
}

func (k *keyObject) kind() string {
	switch {
	case k.Key == nil:
		return "secret"
	case k.Private:
		return "private"
	}
	return "public"
}

// Clone implements clone.Cloneable.
func (k *keyObject) Clone() func(*jsbind.Realm) *jsbind.Object {
	return func(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).wrapKey(k) }
}

// DeepEqual implements deepequal.Comparable.
func (k *keyObject) DeepEqual(v jsbind.Value) bool {
	other := keyOf(v)
	return other != nil && k.kind() == other.kind() && subtle.ConstantTimeCompare(k.material(), other.material()) == 1
}

func (k *keyObject) material() []byte {
	if k.Key == nil {
		return k.secret
	}
	format := keys.Format{Type: "spki"}
	if k.Private {
		format.Type = "pkcs8"
	}
	der, _ := k.Export(format) // Only encryption can fail.
	return der
}

// keyOf returns the key inside a KeyObject or a CryptoKey, or nil.
func keyOf(v jsbind.Value) *keyObject {
	if web := jsbind.StateOf[cryptoKey](v); web != nil {
		return web.key
	}
	return jsbind.StateOf[keyObject](v)
}

func (m *module) wrapKey(k *keyObject) *jsbind.Object {
	m.need("KeyObject")
	return m.keyClasses[k.kind()].Wrap(k)
}

func (m *module) checkKeyKind(k *keyObject, expected string) {
	if !strings.Contains(expected, k.kind()) {
		panic(m.TypeError("ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE", "Invalid key object type %s, expected %s.", k.kind(), expected))
	}
}

func (m *module) checkKeyObject(v jsbind.Value, name string) *keyObject {
	k := jsbind.StateOf[keyObject](v)
	if k == nil {
		panic(m.InvalidArgType(name, v, "KeyObject"))
	}
	return k
}

func (m *module) defineKeys() {
	base := jsbind.NewClass[keyObject](m.Realm, jsbind.ClassSpec{Name: "KeyObject", Length: 2, Style: jsbind.Modern,
		Init: func(_ *jsbind.Object, c jsbind.Call) {
			if kind := c.Argument(0).String(); kind != "secret" && kind != "public" && kind != "private" {
				panic(m.InvalidArgValue("type", c.Argument(0), "is invalid"))
			}
			panic(m.InvalidArgType("handle", c.Argument(1), "object"))
		}})
	jsbind.DefineSymbol(base.Prototype, goja.SymToStringTag, m.String("KeyObject"))
	base.Getter("type", func(k *keyObject) jsbind.Value { return m.String(k.kind()) })
	base.Method("equals", 1, func(k *keyObject, c jsbind.Call) jsbind.Value {
		m.checkKeyObject(c.Argument(0), "otherKeyObject")
		return m.Bool(k.DeepEqual(c.Argument(0)))
	})
	base.Method("toCryptoKey", 3, func(_ *keyObject, c jsbind.Call) jsbind.Value {
		return m.Invoke(m.web(), "fromKeyObject", c.This, c.Argument(0), c.Argument(1), c.Argument(2))
	})
	jsbind.DefineHidden(base.Constructor, "from", m.NewFunction("from", 1, func(c jsbind.Call) jsbind.Value {
		web := jsbind.StateOf[cryptoKey](c.Argument(0))
		if web == nil {
			panic(m.InvalidArgType("key", c.Argument(0), "CryptoKey"))
		}
		return m.wrapKey(web.key)
	}))
	jsbind.Define(m.built, "KeyObject", base.Constructor)
	m.defineKeyKinds(base)

	m.export("createSecretKey", 2, func(c jsbind.Call) jsbind.Value {
		if jsbind.TypeOf(c.Argument(0)) != "string" {
			m.checkMemory(c.Argument(0), "key")
		}
		return m.wrapKey(&keyObject{secret: m.input(c.Argument(0), c.Argument(1), "key")})
	})
	m.export("createPublicKey", 1, func(c jsbind.Call) jsbind.Value {
		return m.wrapKey(&keyObject{Key: m.readKey(c.Argument(0), createPublic).PublicKey()})
	})
	m.export("createPrivateKey", 1, func(c jsbind.Call) jsbind.Value {
		return m.wrapKey(&keyObject{Key: m.readKey(c.Argument(0), createPrivate)})
	})
}

func (m *module) defineKeyKinds(base *jsbind.Class[keyObject]) {
	subclass := func(name string, parent *jsbind.Class[keyObject]) *jsbind.Class[keyObject] {
		return jsbind.NewClass[keyObject](m.Realm, jsbind.ClassSpec{Name: name, Style: jsbind.Modern, Parent: parent.Constructor})
	}
	asymmetric := subclass("AsymmetricKeyObject", base)
	m.keyClasses = map[string]*jsbind.Class[keyObject]{
		"secret": subclass("SecretKeyObject", base), "public": subclass("PublicKeyObject", asymmetric),
		"private": subclass("PrivateKeyObject", asymmetric),
	}
	m.keyClasses["secret"].Getter("symmetricKeySize", func(k *keyObject) jsbind.Value { return m.Int(len(k.secret)) })
	asymmetric.Getter("asymmetricKeyType", func(k *keyObject) jsbind.Value {
		m.checkKeyKind(k, "private or public")
		return m.String(k.Type)
	})
	asymmetric.Getter("asymmetricKeyDetails", m.keyDetails)
	for _, class := range m.keyClasses {
		class.Method("export", 1, m.exportKey)
	}
}

func (m *module) exportKey(k *keyObject, c jsbind.Call) jsbind.Value {
	options := c.Argument(0)
	if k.Key != nil {
		return m.writeKey(k.Key, m.outputFormat(m.CheckObject(options, "options"), "options", k.Type, k.Private))
	}
	m.checkOptions(options)
	if format := jsbind.Get(options, "format"); !jsbind.IsUndefined(format) && format.String() != "buffer" {
		if format.String() != "jwk" {
			panic(m.InvalidArgValue("options.format", format, "must be one of: undefined, 'buffer', 'jwk'"))
		}
		return m.record("kty", "oct", "k", encoding.Base64URL.Decode(m.VM, k.secret))
	}
	return buffer.New(m.Realm, bytes.Clone(k.secret))
}

func (m *module) keyDetails(k *keyObject) jsbind.Value {
	m.checkKeyKind(k, "private or public")
	switch k.Type {
	case "rsa", "rsa-pss":
		details := m.record("modulusLength", k.RSA.N.BitLen(), "publicExponent", big.NewInt(int64(k.RSA.E)))
		if k.PSS != nil {
			name := func(h crypto.Hash) jsbind.Value {
				return m.String(strings.NewReplacer("SHA-", "sha", "/", "-").Replace(h.String()))
			}
			jsbind.Define(details, "hashAlgorithm", name(k.PSS.Hash))
			jsbind.Define(details, "mgf1HashAlgorithm", name(k.PSS.MaskHash))
			jsbind.Define(details, "saltLength", m.Int(k.PSS.SaltLength))
		}
		return details
	case "dsa":
		return m.record("modulusLength", k.P.BitLen(), "divisorLength", k.Q.BitLen())
	case "ec":
		return m.record("namedCurve", k.Curve.Name)
	}
	return m.record()
}
