//nolint:staticcheck // Only the older elliptic API covers P-224, secp256k1 and compressed points.
package keys

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"math/big"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// A Curve is a named elliptic curve.
type Curve struct {
	Name, JWKName string
	oid           string
	group         func() elliptic.Curve
}

// Curves lists the curves in order of name.
func Curves() []*Curve {
	return []*Curve{
		{"prime256v1", "P-256", "1.2.840.10045.3.1.7", elliptic.P256},
		{"secp224r1", "", "1.3.132.0.33", elliptic.P224},
		{"secp256k1", "secp256k1", "1.3.132.0.10", func() elliptic.Curve { return secp256k1.S256() }},
		{"secp384r1", "P-384", "1.3.132.0.34", elliptic.P384},
		{"secp521r1", "P-521", "1.3.132.0.35", elliptic.P521},
	}
}

// FindCurve returns the curve with an OpenSSL name, NIST name or OID, or nil.
func FindCurve(name string) *Curve {
	for _, c := range Curves() {
		if name == c.Name || name == c.oid || name == c.JWKName && name != "" || name == "P-224" && c.Name == "secp224r1" {
			return c
		}
	}
	return nil
}

func (c *Curve) order() *big.Int { return c.group().Params().N }

// Generate makes a private key.
func (c *Curve) Generate() (*Key, error) {
	private, err := ecdsa.GenerateKey(c.group(), rand.Reader)
	return &Key{Type: "ec", Private: true, Curve: c, EC: private}, err
}

// FromScalar makes the private key with a given value.
func (c *Curve) FromScalar(scalar []byte) (*Key, error) {
	d := number(scalar)
	if d.Sign() == 0 || d.Cmp(c.order()) >= 0 {
		return nil, ossl.Undecodable
	}
	x, y := c.group().ScalarBaseMult(padded(d, c.order()))
	key := c.at(x, y)
	key.Private, key.EC.D = true, d
	return key, nil
}

// FromPoint makes a public key of a point in any form, which must be on the curve.
func (c *Curve) FromPoint(point []byte) (*Key, error) {
	var x, y *big.Int
	switch {
	case len(point) == 0:
	case c.Name == "secp256k1":
		if public, err := secp256k1.ParsePubKey(point); err == nil {
			x, y = public.X(), public.Y()
		}
	case point[0] == 6|point[len(point)-1]&1: // the hybrid form
		x, y = elliptic.Unmarshal(c.group(), append([]byte{4}, point[1:]...))
	case point[0] == 4:
		x, y = elliptic.Unmarshal(c.group(), point)
	default:
		x, y = elliptic.UnmarshalCompressed(c.group(), point)
	}
	if x == nil {
		return nil, ossl.Undecodable
	}
	return c.at(x, y), nil
}

func (c *Curve) at(x, y *big.Int) *Key {
	return &Key{Type: "ec", Curve: c, EC: &ecdsa.PrivateKey{PublicKey: ecdsa.PublicKey{Curve: c.group(), X: x, Y: y}}}
}

// Point writes an EC key's point in the "compressed", "hybrid" or "uncompressed" form.
func (k *Key) Point(form string) []byte {
	if form == "compressed" {
		return elliptic.MarshalCompressed(k.EC.Curve, k.EC.X, k.EC.Y)
	}
	point := elliptic.Marshal(k.EC.Curve, k.EC.X, k.EC.Y)
	if form == "hybrid" {
		point[0] = 6 | byte(k.EC.Y.Bit(0))
	}
	return point
}

// Scalar writes the value of a private EC key.
func (k *Key) Scalar() []byte { return padded(k.EC.D, k.Curve.order()) }

func (k *Key) agreeOnCurve(peer *Key) []byte {
	x, _ := k.EC.ScalarMult(peer.EC.X, peer.EC.Y, k.Scalar())
	return padded(x, k.EC.Params().P)
}
