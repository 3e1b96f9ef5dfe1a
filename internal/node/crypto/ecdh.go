package crypto

import (
	"bytes"

	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/jsbind"
)

// A curveParty is the state of an ECDH. A script can set its halves separately.
type curveParty struct {
	curve           *keys.Curve
	private, public *keys.Key
}

func (m *module) checkCurve(name string) *keys.Curve {
	curve := keys.FindCurve(name)
	if curve == nil {
		panic(m.nativeError("TypeError", "ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name"))
	}
	return curve
}

func (m *module) readPoint(curve *keys.Curve, data []byte) *keys.Key {
	key, err := curve.FromPoint(data)
	if err != nil {
		panic(m.nativeError("Error", "ERR_CRYPTO_OPERATION_FAILED", "Failed to convert Buffer to EC_POINT"))
	}
	return key
}

func (m *module) writePoint(key *keys.Key, encodingName, form jsbind.Value) jsbind.Value {
	if name := form.String(); jsbind.Truthy(form) && name != "compressed" && name != "hybrid" && name != "uncompressed" {
		panic(m.TypeError("ERR_CRYPTO_ECDH_INVALID_FORMAT", "Invalid ECDH format: %s", name))
	}
	if key == nil {
		panic(m.nativeError("Error", "ERR_CRYPTO_OPERATION_FAILED", "Failed to get ECDH public key"))
	}
	return m.output(key.Point(form.String()), encodingName)
}

func (m *module) defineECDH() {
	class := jsbind.NewClass[curveParty](m.Realm, jsbind.ClassSpec{Name: "ECDH", Length: 1, Init: func(this *jsbind.Object, c jsbind.Call) {
		jsbind.Attach(this, &curveParty{curve: m.checkCurve(m.CheckString(c.Argument(0), "curve"))})
	}})
	class.Method("generateKeys", 2, func(p *curveParty, c jsbind.Call) jsbind.Value {
		key, err := p.curve.Generate()
		m.Check(err)
		p.private, p.public = key, key
		return m.writePoint(key, c.Argument(0), c.Argument(1))
	})
	class.Method("getPublicKey", 2, func(p *curveParty, c jsbind.Call) jsbind.Value {
		return m.writePoint(p.public, c.Argument(0), c.Argument(1))
	})
	class.Method("getPrivateKey", 1, func(p *curveParty, c jsbind.Call) jsbind.Value {
		if p.private == nil {
			panic(m.nativeError("Error", "ERR_CRYPTO_OPERATION_FAILED", "Failed to get ECDH private key"))
		}
		return m.output(bytes.TrimLeft(p.private.Scalar(), "\x00"), c.Argument(0))
	})
	class.Method("setPrivateKey", 2, func(p *curveParty, c jsbind.Call) jsbind.Value {
		key, err := p.curve.FromScalar(m.input(c.Argument(0), c.Argument(1), "key"))
		if err != nil {
			panic(m.nativeError("RangeError", "ERR_CRYPTO_INVALID_KEYTYPE", "Private key is not valid for specified curve."))
		}
		p.private, p.public = key, key
		return c.This
	})
	class.Method("setPublicKey", 2, func(p *curveParty, c jsbind.Call) jsbind.Value {
		p.public = m.readPoint(p.curve, m.input(c.Argument(0), c.Argument(1), "key"))
		return c.This
	})
	class.Method("computeSecret", 3, m.computeOnCurve)
	m.Method(class.Constructor, "convertKey", 5, func(c jsbind.Call) jsbind.Value {
		name, data := m.CheckString(c.Argument(1), "curve"), m.input(c.Argument(0), c.Argument(2), "key")
		return m.writePoint(m.readPoint(m.checkCurve(name), data), c.Argument(3), c.Argument(4))
	})
	m.exportClass("ECDH", 1, class.Constructor)
	m.export("getCurves", 0, func(jsbind.Call) jsbind.Value {
		var names []string
		for _, curve := range keys.Curves() {
			names = append(names, curve.Name)
		}
		return m.Strings(names)
	})
}

func (m *module) computeOnCurve(p *curveParty, c jsbind.Call) jsbind.Value {
	peer, err := p.curve.FromPoint(m.input(c.Argument(0), c.Argument(1), "key"))
	if p.private == nil || p.private != p.public && !p.private.Matches(p.public) {
		panic(m.nativeError("RangeError", "ERR_CRYPTO_INVALID_KEYPAIR", "Invalid key pair"))
	}
	if err != nil {
		panic(m.Error("ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY", "Public key is not valid for specified curve"))
	}
	secret, err := p.private.Agree(peer)
	m.Check(err)
	return m.output(secret, c.Argument(2))
}
