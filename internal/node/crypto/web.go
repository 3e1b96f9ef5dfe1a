package crypto

import (
	"bytes"
	_ "embed"
	"slices"

	"github.com/gonode/gonode/internal/lib/digest"
	"github.com/gonode/gonode/internal/node/crypto/ciphers"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed web_parameters.js
	parametersSource string
	//go:embed web_keys.js
	keysSource string
	//go:embed web_subtle.js
	subtleSource string

	parametersScript = jsbind.NewScript("node:crypto/parameters", parametersSource)
	keysScript       = jsbind.NewScript("node:crypto/keys", keysSource)
	subtleScript     = jsbind.NewScript("node:crypto/subtle", subtleSource)
)

type (
	webCrypto    struct{} // the state of the crypto global
	subtleCrypto struct{}
)

// A cryptoKey is the state of a CryptoKey.
type cryptoKey struct {
	key         *keyObject
	algorithm   string // as JSON
	extractable bool
	usages      []string

	// What the script sees are copies, so that changing them grants nothing.
	shownAlgorithm, shownUsages jsbind.Value
}

// Clone implements clone.Cloneable.
func (k *cryptoKey) Clone() func(*jsbind.Realm) *jsbind.Object {
	copied := cryptoKey{key: k.key, algorithm: k.algorithm, extractable: k.extractable, usages: k.usages}
	return func(r *jsbind.Realm) *jsbind.Object {
		m, state := moduleOf(r), copied
		m.need("webcrypto")
		return m.webKeys.Wrap(&state)
	}
}

// DeepEqual implements deepequal.Comparable.
func (k *cryptoKey) DeepEqual(v jsbind.Value) bool {
	other := jsbind.StateOf[cryptoKey](v)
	return other != nil && k.algorithm == other.algorithm && k.extractable == other.extractable &&
		slices.Equal(k.usages, other.usages) && k.key.DeepEqual(v)
}

func (m *module) defineWeb() {
	subtleClass := jsbind.NewClass[subtleCrypto](m.Realm, jsbind.ClassSpec{Name: "SubtleCrypto", Style: jsbind.Web})
	for _, method := range []struct {
		name   string
		length int
	}{
		{"encrypt", 3}, {"decrypt", 3}, {"sign", 3}, {"verify", 4}, {"digest", 2}, {"generateKey", 3}, {"deriveKey", 5},
		{"deriveBits", 2}, {"importKey", 5}, {"exportKey", 2}, {"wrapKey", 4}, {"unwrapKey", 7}, {"getPublicKey", 2},
	} {
		m.Method(subtleClass.Prototype, method.name, method.length, func(c jsbind.Call) jsbind.Value {
			return m.Async(func(d *jsbind.Deferred) {
				subtleClass.Self(c.This)
				if len(c.Arguments) < method.length {
					panic(m.TypeError("ERR_MISSING_ARGS", "Failed to execute '%s' on 'SubtleCrypto': %d argument(s) required, but only %d present.",
						method.name, method.length, len(c.Arguments)))
				}
				d.Resolve(m.Invoke(m.web(), method.name, c.Arguments...))
			})
		})
	}
	m.Method(subtleClass.Constructor, "supports", 2, func(c jsbind.Call) jsbind.Value {
		if c.This != subtleClass.Constructor {
			panic(m.TypeError("ERR_INVALID_THIS", `Value of "this" must be of type SubtleCrypto constructor`))
		}
		return m.Invoke(m.web(), "supports", c.Arguments...)
	})
	subtle := subtleClass.Wrap(new(subtleCrypto))

	class := jsbind.NewClass[webCrypto](m.Realm, jsbind.ClassSpec{Name: "Crypto", Style: jsbind.Web})
	class.Getter("subtle", func(*webCrypto) jsbind.Value { return subtle })
	class.Method("getRandomValues", 1, func(_ *webCrypto, c jsbind.Call) jsbind.Value {
		if len(c.Arguments) == 0 {
			panic(m.MissingArgs("array"))
		}
		return m.getRandomValues(c)
	})
	class.Method("randomUUID", 0, func(*webCrypto, jsbind.Call) jsbind.Value { return m.randomUUID(jsbind.Call{}, randomUUIDVersion) })
	m.defineCryptoKey()
	class.Value("CryptoKey", m.webKeys.Constructor)
	jsbind.Define(m.built, "Crypto", class.Constructor)
	jsbind.Define(m.built, "SubtleCrypto", subtleClass.Constructor)
	jsbind.Define(m.built, "webcrypto", class.Wrap(new(webCrypto)))
	jsbind.Define(m.built, "subtle", subtle)
}

func (m *module) defineCryptoKey() {
	class := jsbind.NewClass[cryptoKey](m.Realm, jsbind.ClassSpec{Name: "CryptoKey", Style: jsbind.Web})
	class.Getter("type", func(k *cryptoKey) jsbind.Value { return m.String(k.key.kind()) })
	class.Getter("extractable", func(k *cryptoKey) jsbind.Value { return m.Bool(k.extractable) })
	class.Getter("algorithm", func(k *cryptoKey) jsbind.Value {
		if k.shownAlgorithm == nil {
			k.shownAlgorithm = m.Invoke(m.web(), "showAlgorithm", m.String(k.algorithm))
		}
		return k.shownAlgorithm
	})
	class.Getter("usages", func(k *cryptoKey) jsbind.Value {
		if k.shownUsages == nil {
			k.shownUsages = m.Strings(k.usages)
		}
		return k.shownUsages
	})
	class.SymbolMethod(m.SymbolFor("nodejs.util.inspect.custom"), func(k *cryptoKey, c jsbind.Call) jsbind.Value {
		algorithm := m.Invoke(m.web(), "showAlgorithm", m.String(k.algorithm))
		fields := m.record("type", k.key.kind(), "extractable", k.extractable, "algorithm", algorithm, "usages", m.Strings(k.usages))
		return m.show("CryptoKey", fields, c.Argument(1))
	})
	m.webKeys = class
	jsbind.Define(m.built, "CryptoKey", class.Constructor)
}

// web returns the methods of SubtleCrypto, whose scripts are run on first use.
func (m *module) web() *jsbind.Object {
	if m.webScript != nil {
		return m.webScript
	}
	for _, name := range []string{"webcrypto", "createHash", "randomBytes", "KeyObject"} {
		m.need(name)
	}
	native := m.record("crypto", m.built)
	for name, operation := range map[string]jsbind.Operation{
		"sign": m.sign, "verify": m.verify, "agree": m.agree, "pbkdf2": m.pbkdf2, "hkdf": m.hkdf,
		"generateKeyPair": m.generateKeyPair, "digest": m.webDigest, "crypt": m.webCrypt, "oaep": m.webOAEP,
	} {
		m.Method(native, name, 0, m.PromiseForm(operation))
	}
	m.Method(native, "makeKey", 4, func(c jsbind.Call) jsbind.Value {
		k := &cryptoKey{key: keyOf(c.Argument(0)), algorithm: c.Argument(1).String(), extractable: c.Argument(2).ToBoolean()}
		for _, usage := range m.CheckArray(c.Argument(3), "usages") {
			k.usages = append(k.usages, usage.String())
		}
		return m.webKeys.Wrap(k)
	})
	m.Method(native, "openKey", 1, func(c jsbind.Call) jsbind.Value {
		k := jsbind.StateOf[cryptoKey](c.Argument(0))
		if k == nil {
			return nil
		}
		return m.record("object", m.wrapKey(k.key), "algorithm", k.algorithm, "extractable", k.extractable, "usages", m.Strings(k.usages))
	})
	m.Method(native, "importPoint", 2, func(c jsbind.Call) jsbind.Value {
		return m.writeKey(m.readPoint(m.checkCurve(c.Argument(0).String()), m.input(c.Argument(1), nil, "keyData")), keys.Format{})
	})
	jsbind.Define(native, "parameters", parametersScript.Run(m.Realm, native))
	jsbind.Define(native, "keys", keysScript.Run(m.Realm, native))
	m.webScript = subtleScript.Run(m.Realm, native).(*jsbind.Object)
	return m.webScript
}

// webDigest takes a hash's name and data.
func (m *module) webDigest(c jsbind.Call) jsbind.Job {
	scheme, data := keys.Scheme{Hash: m.checkDigest(c.Argument(0), "algorithm")}, m.input(c.Argument(1), nil, "data")
	return m.bytesJob(func() ([]byte, error) { return scheme.Digest(data), nil })
}

// webOAEP takes whether to encrypt, a key, data, a hash's name and a label.
func (m *module) webOAEP(c jsbind.Call) jsbind.Job {
	run, data := keys.Encryption.PrivateDecrypt, m.input(c.Argument(2), nil, "data")
	if c.Argument(0).ToBoolean() {
		run = keys.Encryption.PublicEncrypt
	}
	e := keys.Encryption{Key: keyOf(c.Argument(1)).RSA, Padding: keys.PaddingOAEP, Hash: digest.Find(c.Argument(3).String()),
		Label: m.input(c.Argument(4), nil, "label")}
	return m.bytesJob(func() ([]byte, error) { return run(e, data) })
}

// webCrypt takes whether to encrypt, a key, data, a cipher's name and an IV. An
// authenticated cipher also takes additional data and the size of the tag that
// follows the ciphertext.
func (m *module) webCrypt(c jsbind.Call) jsbind.Job {
	encrypt, key, data := c.Argument(0).ToBoolean(), keyOf(c.Argument(1)).secret, m.input(c.Argument(2), nil, "data")
	spec, iv := m.checkCipher(c.Argument(3).String()), m.input(c.Argument(4), nil, "iv")
	if !spec.Authenticated() {
		return m.bytesJob(func() ([]byte, error) { return spec.Run(key, iv, data, encrypt) })
	}
	additional, tagSize := m.input(c.Argument(5), nil, "additionalData"), int(c.Argument(6).ToInteger())
	return m.bytesJob(func() ([]byte, error) {
		engine, err := spec.Start(key, iv, encrypt)
		if err != nil {
			return nil, err
		}
		aead := engine.(*ciphers.AEAD)
		aead.Additional = additional
		if !encrypt && len(data) >= tagSize {
			data, aead.Tag = data[:len(data)-tagSize], bytes.Clone(data[len(data)-tagSize:])
		}
		output, err := aead.Update(data)
		if err == nil {
			_, err = aead.Final()
		}
		if err == nil && encrypt {
			output = append(output, aead.Tag[:tagSize]...)
		}
		return output, err
	})
}
