package keys

import (
	"context"
	"crypto/dsa" //nolint:staticcheck // Old keys still need it.
	"crypto/rand"
	"crypto/rsa"
	"math/big"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// GenerateRSA makes a private key with an odd public exponent.
func GenerateRSA(ctx context.Context, bits, exponent int) (*Key, error) {
	if bits < 512 {
		return nil, ossl.KeySizeTooSmall
	}
	if bits > 16384 {
		return nil, ossl.Gap("An RSA key of over 16384 bits")
	}
	if exponent < 3 || exponent%2 == 0 || exponent >= 1<<31 {
		return nil, ossl.BadExponent
	}
	// Go's own generator knows one exponent, and cannot be stopped. A larger key takes minutes.
	if bits <= 4096 && exponent == 65537 {
		private, err := rsa.GenerateKey(rand.Reader, bits)
		return &Key{Type: "rsa", Private: true, RSA: private}, err
	}
	e, one := big.NewInt(int64(exponent)), big.NewInt(1)
	for {
		p, q, err := primesForRSA(ctx, bits)
		if err != nil {
			return nil, err
		}
		totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
		if d := new(big.Int).ModInverse(e, totient); d != nil {
			return newRSA(new(big.Int).Mul(p, q), e, d, p, q)
		}
	}
}

func primesForRSA(ctx context.Context, bits int) (p, q *big.Int, err error) {
	if bits <= 4096 {
		private, err := rsa.GenerateKey(rand.Reader, bits)
		if err != nil {
			return nil, nil, err
		}
		return private.Primes[0], private.Primes[1], ctx.Err()
	}
	p, err = PrimeSearch{Bits: bits - bits/2}.Find(ctx)
	if err == nil {
		q, err = PrimeSearch{Bits: bits / 2}.Find(ctx)
	}
	return p, q, err
}

// newRSA makes a key of its numbers. A public key has a nil d.
func newRSA(n, e, d *big.Int, primes ...*big.Int) (*Key, error) {
	if n.Sign() <= 0 || n.BitLen() > 16384 || e.Sign() <= 0 || e.BitLen() > 31 {
		return nil, ossl.Undecodable
	}
	k := &Key{Type: "rsa", RSA: &rsa.PrivateKey{PublicKey: rsa.PublicKey{N: n, E: int(e.Int64())}}}
	if d != nil {
		k.Private, k.RSA.D, k.RSA.Primes = true, d, primes
		k.RSA.Precompute()
		if k.RSA.Validate() != nil {
			return nil, ossl.Undecodable
		}
	}
	return k, nil
}

// GenerateDSA makes a private key in one of the sizes of FIPS 186-3. A negative
// divisor length is the default.
func GenerateDSA(bits, divisorBits int) (*Key, error) {
	sizes, found := map[[2]int]dsa.ParameterSizes{
		{1024, 160}: dsa.L1024N160, {2048, 224}: dsa.L2048N224, {2048, 256}: dsa.L2048N256, {3072, 256}: dsa.L3072N256,
		{1024, -1}: dsa.L1024N160, {2048, -1}: dsa.L2048N224, {3072, -1}: dsa.L3072N256,
	}[[2]int{bits, divisorBits}]
	if !found {
		return nil, ossl.Gap("A DSA key of this size")
	}
	var private dsa.PrivateKey
	if err := dsa.GenerateParameters(&private.Parameters, rand.Reader, sizes); err != nil {
		return nil, err
	}
	err := dsa.GenerateKey(&private, rand.Reader)
	return &Key{Type: "dsa", Private: true, P: private.P, Q: private.Q, G: private.G, X: private.X, Y: private.Y}, err
}
