package keys

import (
	"crypto/rand"
	_ "embed"
	"math/big"
	"strings"

	"github.com/cloudflare/circl/dh/x448"
	"golang.org/x/crypto/curve25519"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// MaxFieldBits is the longest Diffie-Hellman or DSA modulus, as in OpenSSL.
const MaxFieldBits = 10000

// groups has the primes of RFC 2409 and RFC 3526, whose generator is 2.
//
//go:embed groups.txt
var groups string

// GroupPrime returns the prime of a group such as "modp14", or nil.
func GroupPrime(name string) *big.Int {
	for line := range strings.Lines(groups) {
		if found, digits, _ := strings.Cut(strings.TrimSpace(line), " "); strings.EqualFold(found, name) {
			prime, _ := new(big.Int).SetString(digits, 16)
			return prime
		}
	}
	return nil
}

// GenerateDH makes a private key in a group.
func GenerateDH(p, g *big.Int) (*Key, error) {
	if p.BitLen() < 512 {
		return nil, ossl.ModulusTooSmall
	}
	if p.BitLen() > MaxFieldBits {
		return nil, ossl.ModulusTooLarge
	}
	x, err := rand.Int(rand.Reader, new(big.Int).Rsh(p, 2))
	if err != nil {
		return nil, err
	}
	x.Add(x, big.NewInt(2))
	return &Key{Type: "dh", Private: true, P: p, G: g, X: x, Y: new(big.Int).Exp(g, x, p)}, nil
}

// Agree computes the secret that a private key shares with a peer's key.
func (k *Key) Agree(peer *Key) ([]byte, error) {
	if k.Type != peer.Type {
		return nil, ossl.KeyTypesDiffer
	}
	switch k.Type {
	case "ec":
		if k.Curve.Name != peer.Curve.Name {
			return nil, ossl.DomainsDiffer
		}
		return k.agreeOnCurve(peer), nil
	case "dh":
		if k.P.Cmp(peer.P) != 0 || k.G.Cmp(peer.G) != 0 {
			return nil, ossl.DomainsDiffer
		}
		if peer.Y.BitLen() < 2 {
			return nil, ossl.Coded("RangeError", "ERR_CRYPTO_INVALID_KEYLEN", "Supplied key is too small")
		}
		if peer.Y.Cmp(new(big.Int).Sub(k.P, big.NewInt(1))) >= 0 {
			return nil, ossl.Coded("RangeError", "ERR_CRYPTO_INVALID_KEYLEN", "Supplied key is too large")
		}
		return padded(new(big.Int).Exp(peer.Y, k.X, k.P), k.P), nil
	case "x25519":
		if shared, err := curve25519.X25519(k.Secret, peer.Public); err == nil {
			return shared, nil
		}
	case "x448":
		if shared := new(x448.Key); x448.Shared(shared, (*x448.Key)(k.Secret), (*x448.Key)(peer.Public)) {
			return shared[:], nil
		}
	default:
		return nil, ossl.WrongKeyType
	}
	return nil, ossl.DerivationFailed
}
