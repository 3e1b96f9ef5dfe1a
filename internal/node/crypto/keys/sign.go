package keys

import (
	"crypto"
	"crypto/dsa" //nolint:staticcheck // Old keys still need it.
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/asn1"
	"errors"
	"math/big"

	"github.com/cloudflare/circl/sign/ed448"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// RSA paddings and special salt lengths, as OpenSSL numbers them.
const (
	PaddingPKCS1 = 1
	PaddingNone  = 3
	PaddingOAEP  = 4
	PaddingPSS   = 6

	SaltOfDigest = -1
	SaltAuto     = -2
)

// A Scheme is a key with the choices that a signature needs.
type Scheme struct {
	Key        *Key
	Hash       crypto.Hash // 0 for EdDSA, which signs the message itself
	Padding    int
	SaltLength int
	P1363      bool // r and s side by side, not as DER
	Context    string
}

// SignsMessages reports whether a key takes the whole message, not a digest.
func (k *Key) SignsMessages() bool { return k.Type == "ed25519" || k.TakesContext() }

// TakesContext reports whether a signature may be bound to a context string.
func (k *Key) TakesContext() bool { return k.Type == "ed448" || signatureScheme(k.Type) != nil }

// Digest turns a message into what Sign and Verify take.
func (s Scheme) Digest(message []byte) []byte {
	if s.Hash == 0 {
		return message
	}
	h := s.Hash.New()
	h.Write(message)
	return h.Sum(nil)
}

// Sign signs a digest.
func (s Scheme) Sign(digest []byte) ([]byte, error) {
	k := s.Key
	switch k.Type {
	case "ed25519":
		return k.signer.Sign(nil, digest, crypto.Hash(0))
	case "ed448":
		return k.signer.Sign(nil, digest, ed448.SignerOptions{Context: s.Context})
	case "ec":
		return s.join(ecdsa.Sign(rand.Reader, k.EC, digest))
	case "dsa":
		return s.join(dsa.Sign(rand.Reader, k.dsa(), k.truncate(digest)))
	case "rsa", "rsa-pss":
		s, digest = s.nameRIPEMD(digest)
		options, err := s.rsaOptions()
		if err != nil {
			return nil, err
		}
		signature, err := k.RSA.Sign(rand.Reader, digest, options)
		if errors.Is(err, rsa.ErrMessageTooLong) && s.Padding == PaddingPSS {
			return nil, ossl.DataTooLarge
		} else if errors.Is(err, rsa.ErrMessageTooLong) {
			return nil, ossl.DigestTooBig
		}
		return signature, err
	}
	return s.signQuantum(digest)
}

// Verify checks the signature of a digest. A malformed one is merely wrong.
func (s Scheme) Verify(digest, signature []byte) (bool, error) {
	k := s.Key
	switch k.Type {
	case "ed25519":
		return ed25519.Verify(k.Public, digest, signature), nil
	case "ed448":
		return ed448.Verify(k.Public, digest, signature, s.Context), nil
	case "ec":
		pair := s.split(signature)
		return pair != nil && ecdsa.Verify(&k.EC.PublicKey, digest, pair[0], pair[1]), nil
	case "dsa":
		pair := s.split(signature)
		return pair != nil && dsa.Verify(&k.dsa().PublicKey, k.truncate(digest), pair[0], pair[1]), nil
	case "rsa", "rsa-pss":
		s, digest = s.nameRIPEMD(digest)
		options, err := s.rsaOptions()
		if pss, ok := options.(*rsa.PSSOptions); ok {
			return rsa.VerifyPSS(&k.RSA.PublicKey, s.Hash, digest, signature, pss) == nil, nil
		}
		return err == nil && rsa.VerifyPKCS1v15(&k.RSA.PublicKey, s.Hash, digest, signature) == nil, err
	}
	return s.verifyQuantum(digest, signature)
}

// nameRIPEMD labels a RIPEMD-160 digest itself, because Go and OpenSSL identify that hash differently.
func (s Scheme) nameRIPEMD(digest []byte) (Scheme, []byte) {
	if s.Hash != crypto.RIPEMD160 || s.Padding != PaddingPKCS1 {
		return s, digest
	}
	s.Hash = 0
	return s, encode(struct {
		Algorithm algorithm
		Digest    []byte
	}{identify("1.3.36.3.2.1", asn1.NullBytes), digest})
}

func (s Scheme) rsaOptions() (crypto.SignerOpts, error) {
	if s.Padding == PaddingPKCS1 && s.Key.Type == "rsa" {
		return s.Hash, nil
	}
	if s.Padding != PaddingPSS {
		return nil, ossl.IllegalPadding
	}
	salt := s.SaltLength
	if salt == SaltOfDigest {
		salt = s.Hash.Size()
	}
	if limits := s.Key.PSS; limits != nil {
		switch {
		case limits.Hash != s.Hash:
			return nil, ossl.DigestNotAllowed
		case limits.MaskHash != s.Hash:
			return nil, ossl.Gap("RSA-PSS with a different hash for MGF1")
		case salt < 0:
			salt = limits.SaltLength
		case salt < limits.SaltLength:
			return nil, ossl.SaltTooSmall
		}
	}
	if salt == 0 { // To Go, zero means any length.
		return nil, ossl.Gap("RSA-PSS without a salt")
	}
	return &rsa.PSSOptions{Hash: s.Hash, SaltLength: max(salt, rsa.PSSSaltLengthAuto)}, nil
}

func (k *Key) dsa() *dsa.PrivateKey {
	return &dsa.PrivateKey{PublicKey: dsa.PublicKey{Parameters: dsa.Parameters{P: k.P, Q: k.Q, G: k.G}, Y: k.Y}, X: k.X}
}

func (k *Key) truncate(digest []byte) []byte { return digest[:min(len(digest), k.Q.BitLen()/8)] }

func (k *Key) order() *big.Int {
	if k.Curve != nil {
		return k.Curve.order()
	}
	return k.Q
}

func (s Scheme) join(first, second *big.Int, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	if s.P1363 {
		return append(padded(first, s.Key.order()), padded(second, s.Key.order())...), nil
	}
	return encode([]*big.Int{first, second}), nil
}

// split returns r and s, or nil.
func (s Scheme) split(signature []byte) []*big.Int {
	if size := (s.Key.order().BitLen() + 7) / 8; s.P1363 && len(signature) == 2*size {
		return []*big.Int{number(signature[:size]), number(signature[size:])}
	}
	if pair, _ := decode[[]*big.Int](signature); !s.P1363 && len(pair) == 2 && string(encode(pair)) == string(signature) {
		return pair
	}
	return nil
}
