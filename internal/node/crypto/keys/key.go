// Package keys owns asymmetric keys: making them, reading and writing them as DER,
// PEM and JWK, and signing and agreeing with them. A Key never changes, so any
// goroutine may use it.
package keys

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"math/big"
)

// A Key is a public or private key. Its Type says which other fields are set.
type Key struct {
	Type    string // as in keyObject.asymmetricKeyType
	Private bool

	RSA *rsa.PrivateKey // rsa and rsa-pss
	PSS *Restrictions   // rsa-pss, if it has any

	Curve *Curve // ec
	EC    *ecdsa.PrivateKey

	P, Q, G *big.Int // dsa and dh, which has no Q
	X, Y    *big.Int // their private and public values

	Public, Secret []byte // every type whose keys are plain bytes, such as ed25519
	signer         crypto.Signer
	expanded       []byte // an ML-DSA or ML-KEM private key, whose Secret is its seed, if that is known
}

// Restrictions limit how an RSA-PSS key may be used.
type Restrictions struct {
	Hash, MaskHash crypto.Hash
	SaltLength     int
}

// PublicKey returns the public half of a key.
func (k *Key) PublicKey() *Key {
	public := *k
	public.Private, public.X, public.Secret, public.signer, public.expanded = false, nil, nil, nil, nil
	if k.RSA != nil {
		public.RSA = &rsa.PrivateKey{PublicKey: k.RSA.PublicKey}
	}
	if k.EC != nil {
		public.EC = &ecdsa.PrivateKey{PublicKey: k.EC.PublicKey}
	}
	return &public
}

// Matches reports whether two keys have the same public half.
func (k *Key) Matches(other *Key) bool { return bytes.Equal(k.spki(), other.spki()) }

func number(data []byte) *big.Int { return new(big.Int).SetBytes(data) }

// padded writes n in as many bytes as the limit takes. It must not be longer.
func padded(n, limit *big.Int) []byte { return n.FillBytes(make([]byte, (limit.BitLen()+7)/8)) }
