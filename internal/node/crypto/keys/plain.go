package keys

import (
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/rand"

	"github.com/cloudflare/circl/dh/x448"
	"github.com/cloudflare/circl/sign/ed448"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// A plainType is a type of key whose halves are plain bytes, as in RFC 8410.
type plainType struct {
	name, jwkName, oid string
	size               int
}

func findPlain(name string) (plainType, bool) {
	for _, t := range []plainType{
		{"x25519", "X25519", "1.3.101.110", 32}, {"x448", "X448", "1.3.101.111", 56},
		{"ed25519", "Ed25519", "1.3.101.112", 32}, {"ed448", "Ed448", "1.3.101.113", 57},
	} {
		if name == t.name || name == t.jwkName || name == t.oid {
			return t, true
		}
	}
	return findQuantum(name)
}

// IsPlain reports whether GeneratePlain knows a type.
func IsPlain(name string) bool {
	t, found := findPlain(name)
	return found && t.name == name
}

// GeneratePlain makes a private key of a type that has no parameters.
func GeneratePlain(name string) (*Key, error) {
	t, _ := findPlain(name)
	secret := make([]byte, t.size)
	_, _ = rand.Read(secret) // It cannot fail.
	return fromPlain(name, secret, true)
}

// fromPlain makes a key of its bare bytes, which it keeps.
func fromPlain(name string, data []byte, private bool) (*Key, error) {
	t, found := findPlain(name)
	if t.quantum() {
		return t.fromQuantum(data, nil, private)
	}
	if !found || len(data) != t.size {
		return nil, ossl.Undecodable
	}
	if !private {
		return &Key{Type: t.name, Public: data}, nil
	}
	k := &Key{Type: t.name, Private: true, Secret: data}
	switch t.name {
	case "ed25519":
		signer := ed25519.NewKeyFromSeed(data)
		k.signer, k.Public = signer, signer[t.size:]
	case "ed448":
		signer := ed448.NewKeyFromSeed(data)
		k.signer, k.Public = signer, signer[t.size:]
	case "x25519":
		secret, err := ecdh.X25519().NewPrivateKey(data)
		if err != nil {
			return nil, err
		}
		k.Public = secret.PublicKey().Bytes()
	case "x448":
		k.Public = make([]byte, t.size)
		x448.KeyGen((*x448.Key)(k.Public), (*x448.Key)(data))
	}
	return k, nil
}
