package keys

import (
	"bytes"
	"encoding/asn1"
	"strconv"
	"strings"

	"github.com/cloudflare/circl/kem"
	"github.com/cloudflare/circl/kem/mlkem/mlkem1024"
	"github.com/cloudflare/circl/kem/mlkem/mlkem512"
	"github.com/cloudflare/circl/kem/mlkem/mlkem768"
	"github.com/cloudflare/circl/sign"
	"github.com/cloudflare/circl/sign/mldsa/mldsa44"
	"github.com/cloudflare/circl/sign/mldsa/mldsa65"
	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/cloudflare/circl/sign/slhdsa"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// This file has the post-quantum types: ML-KEM, ML-DSA and SLH-DSA.

const nistArc = "2.16.840.1.101.3.4."

func findQuantum(name string) (plainType, bool) {
	// Each family's identifiers count up from the first.
	for _, family := range []struct {
		prefix, variants, arc string
		first, seedSize       int
	}{
		{"ml-kem-", "512 768 1024", "4.", 1, 64},
		{"ml-dsa-", "44 65 87", "3.", 17, 32},
		{"slh-dsa-sha2-", "128s 128f 192s 192f 256s 256f", "3.", 20, 0},
		{"slh-dsa-shake-", "128s 128f 192s 192f 256s 256f", "3.", 26, 0},
	} {
		for i, variant := range strings.Fields(family.variants) {
			full := family.prefix + variant
			t := plainType{full, strings.ToUpper(full), nistArc + family.arc + strconv.Itoa(family.first+i), family.seedSize}
			if name == t.name || name == t.jwkName || name == t.oid {
				return t, true
			}
		}
	}
	return plainType{}, false
}

func (t plainType) quantum() bool { return strings.HasPrefix(t.oid, nistArc) }

func signatureScheme(name string) sign.Scheme {
	switch name {
	case "ml-dsa-44":
		return mldsa44.Scheme()
	case "ml-dsa-65":
		return mldsa65.Scheme()
	case "ml-dsa-87":
		return mldsa87.Scheme()
	}
	if id, err := slhdsa.IDByName(name); err == nil {
		return id.Scheme()
	}
	return nil
}

func encapsulationScheme(name string) kem.Scheme {
	switch name {
	case "ml-kem-512":
		return mlkem512.Scheme()
	case "ml-kem-768":
		return mlkem768.Scheme()
	case "ml-kem-1024":
		return mlkem1024.Scheme()
	}
	return nil
}

// fromQuantum makes a public key of its bytes, or a private key of its seed, its
// expanded form or both. SLH-DSA has no seed: given nothing, it makes a new key.
func (t plainType) fromQuantum(data, expanded []byte, private bool) (*Key, error) {
	k := &Key{Type: t.name, Private: private, expanded: expanded}
	signing, encapsulating := signatureScheme(t.name), encapsulationScheme(t.name)
	var err error
	switch {
	case !private && signing != nil:
		k.Public = data
		_, err = signing.UnmarshalBinaryPublicKey(data)
	case !private:
		k.Public = data
		_, err = encapsulating.UnmarshalBinaryPublicKey(data)
	case len(data) != t.size && (data != nil || expanded == nil):
		err = ossl.Undecodable
	case signing != nil:
		err = k.expandSigner(signing, data)
	default:
		err = k.expandDecapsulator(encapsulating, data)
	}
	if err != nil || expanded != nil && !bytes.Equal(expanded, k.expanded) {
		return nil, ossl.Undecodable
	}
	return k, nil
}

func (k *Key) expandSigner(scheme sign.Scheme, seed []byte) (err error) {
	var private sign.PrivateKey
	switch {
	case len(seed) > 0:
		k.Secret = seed
		_, private = scheme.DeriveKey(seed)
	case k.expanded != nil:
		private, err = scheme.UnmarshalBinaryPrivateKey(k.expanded)
	default:
		_, private, err = scheme.GenerateKey()
	}
	if err != nil {
		return err
	}
	k.signer = private
	k.expanded, err = private.MarshalBinary()
	if err == nil {
		k.Public, err = private.Public().(sign.PublicKey).MarshalBinary()
	}
	return err
}

func (k *Key) expandDecapsulator(scheme kem.Scheme, seed []byte) (err error) {
	var private kem.PrivateKey
	k.Secret = seed
	if seed != nil {
		_, private = scheme.DeriveKeyPair(seed)
	} else {
		private, err = scheme.UnmarshalBinaryPrivateKey(k.expanded)
		if err != nil {
			return err
		}
	}
	k.expanded, err = private.MarshalBinary()
	if err == nil {
		k.Public, err = private.Public().MarshalBinary()
	}
	return err
}

// quantumPrivate writes the key inside PKCS#8, with its seed if that is known.
func (k *Key) quantumPrivate() []byte {
	switch {
	case strings.HasPrefix(k.Type, "slh-dsa"):
		return k.expanded
	case k.Secret == nil:
		return encode(k.expanded)
	}
	return encode([][]byte{k.Secret, k.expanded})
}

func (t plainType) parseQuantumPrivate(der []byte) (*Key, error) {
	if t.size == 0 && len(der) > 0 {
		return t.fromQuantum(nil, der, true)
	}
	if both, _ := decode[[][]byte](der); len(both) == 2 {
		return t.fromQuantum(both[0], both[1], true)
	}
	value, _ := decode[asn1.RawValue](der)
	switch {
	case len(value.Bytes) == 0:
		return nil, ossl.Undecodable
	case value.Class == asn1.ClassContextSpecific:
		return t.fromQuantum(value.Bytes, nil, true)
	}
	return t.fromQuantum(nil, value.Bytes, true)
}

func (s Scheme) signQuantum(message []byte) ([]byte, error) {
	scheme := signatureScheme(s.Key.Type)
	if scheme == nil {
		return nil, ossl.WrongKeyType
	}
	return scheme.Sign(s.Key.signer.(sign.PrivateKey), message, &sign.SignatureOpts{Context: s.Context}), nil
}

func (s Scheme) verifyQuantum(message, signature []byte) (bool, error) {
	scheme := signatureScheme(s.Key.Type)
	if scheme == nil {
		return false, ossl.WrongKeyType
	}
	public, err := scheme.UnmarshalBinaryPublicKey(s.Key.Public)
	return err == nil && len(signature) == scheme.SignatureSize() &&
		scheme.Verify(public, message, signature, &sign.SignatureOpts{Context: s.Context}), err
}

const onlyMLKEM ossl.Gap = "Key encapsulation other than ML-KEM"

// Encapsulate makes a secret, and the ciphertext from which the key's owner can recover it.
func (k *Key) Encapsulate() (ciphertext, secret []byte, err error) {
	scheme := encapsulationScheme(k.Type)
	if scheme == nil {
		return nil, nil, onlyMLKEM
	}
	public, err := scheme.UnmarshalBinaryPublicKey(k.Public)
	if err != nil {
		return nil, nil, err
	}
	return scheme.Encapsulate(public)
}

// Decapsulate recovers the secret of Encapsulate.
func (k *Key) Decapsulate(ciphertext []byte) ([]byte, error) {
	scheme := encapsulationScheme(k.Type)
	if scheme == nil {
		return nil, onlyMLKEM
	}
	private, err := scheme.UnmarshalBinaryPrivateKey(k.expanded)
	if err != nil || len(ciphertext) != scheme.CiphertextSize() {
		return nil, ossl.Coded("Error", "ERR_CRYPTO_OPERATION_FAILED", "Failed to perform decapsulation")
	}
	return scheme.Decapsulate(private, ciphertext)
}
