package keys

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"math/big"

	"filippo.io/bigmod"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// Encryption is an RSA key with a choice of padding.
type Encryption struct {
	Key     *rsa.PrivateKey
	Padding int
	Hash    crypto.Hash // for OAEP, as is Label
	Label   []byte
}

func explainLength(output []byte, err error) ([]byte, error) {
	if errors.Is(err, rsa.ErrMessageTooLong) {
		return nil, ossl.DataTooLarge
	}
	return output, err
}

// raisePublic applies the public exponent, which involves no secret key.
func (e Encryption) raisePublic(data []byte) ([]byte, error) {
	n := number(data)
	if len(data) > e.Key.Size() || n.Cmp(e.Key.N) >= 0 {
		return nil, ossl.DataTooLarge
	}
	return padded(n.Exp(n, big.NewInt(int64(e.Key.E)), e.Key.N), e.Key.N), nil
}

// raisePrivate applies the private exponent, in constant time. crypto/rsa does so only with its own paddings.
func (e Encryption) raisePrivate(data []byte) ([]byte, error) {
	modulus, err := bigmod.NewModulus(e.Key.N.Bytes())
	if err != nil {
		return nil, err
	}
	base, err := bigmod.NewNat().SetBytes(data, modulus)
	if err != nil || len(data) > e.Key.Size() {
		return nil, ossl.DataTooLarge
	}
	return bigmod.NewNat().Exp(base, e.privateExponent(), modulus).Bytes(modulus), nil
}

// privateExponent is at least as long as the modulus.
func (e Encryption) privateExponent() []byte {
	return e.Key.D.FillBytes(make([]byte, max(e.Key.Size(), (e.Key.D.BitLen()+7)/8)))
}

// PublicEncrypt is crypto.publicEncrypt.
func (e Encryption) PublicEncrypt(data []byte) ([]byte, error) {
	switch {
	case e.Padding == PaddingOAEP:
		return explainLength(rsa.EncryptOAEP(e.Hash.New(), rand.Reader, &e.Key.PublicKey, data, e.Label))
	case e.Padding == PaddingPKCS1:
		return explainLength(rsa.EncryptPKCS1v15(rand.Reader, &e.Key.PublicKey, data)) //nolint:staticcheck // The script chose it.
	case e.Padding == PaddingNone && len(data) >= e.Key.Size():
		return e.raisePublic(data)
	}
	return nil, ossl.IllegalPadding
}

// PrivateDecrypt is crypto.privateDecrypt.
func (e Encryption) PrivateDecrypt(data []byte) ([]byte, error) {
	switch e.Padding {
	case PaddingOAEP:
		plain, err := rsa.DecryptOAEP(e.Hash.New(), nil, e.Key, data, e.Label)
		if err != nil {
			return nil, ossl.OAEPDecoding
		}
		return plain, nil
	case PaddingPKCS1:
		return e.decryptPKCS1(data)
	case PaddingNone:
		return e.raisePrivate(data)
	}
	return nil, ossl.IllegalPadding
}

// PrivateEncrypt is crypto.privateEncrypt.
func (e Encryption) PrivateEncrypt(data []byte) ([]byte, error) {
	switch {
	case e.Padding == PaddingPKCS1:
		return explainLength(rsa.SignPKCS1v15(nil, e.Key, 0, data))
	case e.Padding == PaddingNone && len(data) >= e.Key.Size():
		return e.raisePrivate(data)
	}
	return nil, ossl.IllegalPadding
}

// PublicDecrypt is crypto.publicDecrypt.
func (e Encryption) PublicDecrypt(data []byte) ([]byte, error) {
	block, err := e.raisePublic(data)
	if err != nil || e.Padding == PaddingNone {
		return block, err
	}
	if e.Padding != PaddingPKCS1 {
		return nil, ossl.IllegalPadding
	}
	_, message, _ := bytes.Cut(block[1:], []byte{0})
	if rsa.VerifyPKCS1v15(&e.Key.PublicKey, 0, message, data) != nil {
		return nil, ossl.InvalidPadding
	}
	return message, nil
}
