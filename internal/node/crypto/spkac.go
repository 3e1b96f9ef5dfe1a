package crypto

import (
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// An spkac is a signed public key and challenge, the request for a certificate that HTML's keygen element sent.
type spkac struct {
	signed   signedStructure
	contents struct {
		PublicKey asn1.RawValue
		Challenge string `asn1:"ia5"`
	}
}

func parseSPKAC(text []byte) (request spkac, err error) {
	der, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text)))
	if err != nil {
		return request, err
	}
	if _, err := asn1.Unmarshal(der, &request.signed); err != nil {
		return request, err
	}
	_, err = asn1.Unmarshal(request.signed.Contents.FullBytes, &request.contents)
	return request, err
}

func (s spkac) publicPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: s.contents.PublicKey.FullBytes})
}

func (m *module) verifySPKAC(s spkac) (valid bool) {
	name, hash := signatureAlgorithm(s.signed.Algorithm.Algorithm.String())
	digest := jsbind.Null
	if hash != 0 {
		digest = m.String(strings.ReplaceAll(hash.String(), "-", ""))
	}
	data, signature := buffer.New(m.Realm, s.signed.Contents.FullBytes), buffer.New(m.Realm, s.signed.Signature.Bytes)
	m.Try(func() { // A key that cannot be read verifies nothing.
		valid = m.Invoke(m.need("sign"), "verify", digest, data, buffer.New(m.Realm, s.publicPEM()), signature).ToBoolean()
	})
	return valid && name != ""
}

func (m *module) spkacArgument(c jsbind.Call) []byte {
	if goja.IsString(c.Argument(0)) {
		return m.chunk(c.Argument(0), c.Argument(1), "spkac")
	}
	text := m.checkMemory(c.Argument(0), "spkac")
	if len(text) > math.MaxInt32 {
		panic(m.RangeError("ERR_OUT_OF_RANGE", "spkac is too large"))
	}
	return text
}

func (m *module) defineSPKAC() {
	class := jsbind.NewClass[spkac](m.Realm, jsbind.ClassSpec{Name: "Certificate", Init: func(*jsbind.Object, jsbind.Call) {}})
	jsbind.Define(m.built, "Certificate", class.Constructor)
	add := func(name string, ifMalformed jsbind.Value, answer func(spkac) jsbind.Value) {
		method := m.Method(class.Prototype, name, 2, func(c jsbind.Call) jsbind.Value {
			request, err := parseSPKAC(m.spkacArgument(c))
			if err != nil {
				return ifMalformed
			}
			return answer(request)
		})
		jsbind.Define(class.Constructor, name, method)
	}
	add("verifySpkac", m.Bool(false), func(s spkac) jsbind.Value { return m.Bool(m.verifySPKAC(s)) })
	add("exportPublicKey", m.String(""), func(s spkac) jsbind.Value { return buffer.New(m.Realm, s.publicPEM()) })
	add("exportChallenge", m.String(""), func(s spkac) jsbind.Value { return buffer.New(m.Realm, []byte(s.contents.Challenge)) })
}
