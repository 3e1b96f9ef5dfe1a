package keys

import (
	"encoding/base64"
	"math/big"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// JWK lists a key's members as name and value, in Node's order.
func (k *Key) JWK() (members [][2]string, err error) {
	text := func(name, value string) { members = append(members, [2]string{name, value}) }
	data := func(name string, value []byte) { text(name, base64.RawURLEncoding.EncodeToString(value)) }
	switch t, plain := findPlain(k.Type); {
	case k.Type == "rsa":
		text("kty", "RSA")
		data("n", k.RSA.N.Bytes())
		data("e", big.NewInt(int64(k.RSA.E)).Bytes())
		if k.Private {
			numbers := []*big.Int{k.RSA.D, k.RSA.Primes[0], k.RSA.Primes[1], k.RSA.Precomputed.Dp, k.RSA.Precomputed.Dq, k.RSA.Precomputed.Qinv}
			for i, name := range []string{"d", "p", "q", "dp", "dq", "qi"} {
				data(name, numbers[i].Bytes())
			}
		}
	case k.Type == "ec" && k.Curve.JWKName == "":
		return nil, ossl.Coded("Error", "ERR_CRYPTO_JWK_UNSUPPORTED_CURVE", "Unsupported JWK EC curve: "+k.Curve.Name+".")
	case k.Type == "ec":
		point := k.Point("uncompressed")[1:]
		text("kty", "EC")
		data("x", point[:len(point)/2])
		data("y", point[len(point)/2:])
		text("crv", k.Curve.JWKName)
		if k.Private {
			data("d", k.Scalar())
		}
	case strings.HasPrefix(k.Type, "ml-dsa"):
		if k.Private && k.Secret == nil {
			return nil, ossl.Coded("Error", "ERR_CRYPTO_OPERATION_FAILED", "key does not have an available seed")
		} else if k.Private {
			data("priv", k.Secret)
		}
		text("kty", "AKP")
		text("alg", t.jwkName)
		data("pub", k.Public)
	case plain && !t.quantum():
		text("crv", t.jwkName)
		if k.Private {
			data("d", k.Secret)
		}
		data("x", k.Public)
		text("kty", "OKP")
	default:
		return nil, ossl.Coded("Error", "ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE", "Unsupported JWK Key Type.")
	}
	return members, nil
}

// FromJWK makes a key of the members that it asks for, which arrive decoded.
func FromJWK(keyType, curve string, member func(name string) []byte, private bool) (*Key, error) {
	k, err := fromMembers(keyType, curve, member, private)
	if err != nil {
		return nil, ossl.Coded("TypeError", "ERR_CRYPTO_INVALID_JWK", "Invalid JWK "+keyType+" key")
	}
	return k, nil
}

func fromMembers(keyType, curveName string, member func(name string) []byte, private bool) (*Key, error) {
	switch keyType {
	case "RSA":
		n, e := number(member("n")), number(member("e"))
		if private {
			return newRSA(n, e, number(member("d")), number(member("p")), number(member("q")))
		}
		return newRSA(n, e, nil)
	case "AKP":
		if public := member("pub"); !private {
			return fromPlain(curveName, public, false)
		}
		return fromPlain(curveName, member("priv"), true)
	case "OKP":
		if public := member("x"); !private {
			return fromPlain(curveName, public, false)
		}
		return fromPlain(curveName, member("d"), true)
	}
	curve, x, y := FindCurve(curveName), number(member("x")), number(member("y"))
	field := curve.group().Params().P
	if x.Cmp(field) >= 0 || y.Cmp(field) >= 0 {
		return nil, ossl.Undecodable
	}
	public, err := curve.FromPoint(slices.Concat([]byte{4}, padded(x, field), padded(y, field)))
	if err != nil || !private {
		return public, err
	}
	k, err := curve.FromScalar(member("d"))
	if err != nil || !k.Matches(public) {
		return nil, ossl.Undecodable
	}
	return k, nil
}
