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
func GenerateRSA(bits, exponent int) (*Key, error) {
	if bits < 512 {
		return nil, ossl.KeySizeTooSmall
	}
	if bits > 16384 {
		return nil, ossl.Gap("An RSA key of over 16384 bits")
	}
	if exponent < 3 || exponent%2 == 0 || exponent >= 1<<31 {
		return nil, ossl.BadExponent
	}
	for {
		private, err := rsa.GenerateKey(rand.Reader, bits)
		if err != nil || private.E == exponent {
			return &Key{Type: "rsa", Private: true, RSA: private}, err
		}
		// Go knows one exponent. Its primes serve another if that has an inverse.
		p, q, e, one := private.Primes[0], private.Primes[1], big.NewInt(int64(exponent)), big.NewInt(1)
		totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
		if d := new(big.Int).ModInverse(e, totient); d != nil {
			return newRSA(private.N, e, d, p, q)
		}
	}
}

// newRSA makes a key of its numbers. A public key has a nil d.
func newRSA(n, e, d *big.Int, primes ...*big.Int) (*Key, error) {
	if n.Sign() <= 0 || n.BitLen() > 16384 || e.Sign() <= 0 || e.BitLen() > 31 {
		return nil, ossl.Undecodable
	}
	k := &Key{Type: "rsa", RSA: &rsa.PrivateKey{PublicKey: rsa.PublicKey{N: n, E: int(e.Int64())}}}
	if d != nil {
		k.Private, k.RSA.D, k.RSA.Primes = true, d, primes
		if k.RSA.Precompute(); k.RSA.Validate() != nil {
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

// A PrimeSearch describes a random prime.
type PrimeSearch struct {
	Bits int
	// Safe asks that (prime-1)/2 be prime too.
	Safe bool
	// The prime is Remainder modulo Step, unless that is nil.
	Step, Remainder *big.Int
}

// Find draws candidates until one fits or the context ends.
func (s PrimeSearch) Find(ctx context.Context) (*big.Int, error) {
	if s.Bits < 2 || s.Safe && s.Bits < 6 && s.Bits != 3 && s.Step == nil {
		return nil, ossl.BitsTooSmall
	}
	limit, small, scratch := new(big.Int).Lsh(big.NewInt(1), uint(s.Bits)), smallPrimes(), new(big.Int)
	for ctx.Err() == nil {
		n, err := rand.Int(rand.Reader, limit)
		if err != nil {
			return nil, err
		}
		n.SetBit(n, s.Bits-1, 1).SetBit(n, 0, 1)
		if s.Step != nil {
			n.Sub(n, scratch.Mod(n, s.Step)).Add(n, s.Remainder)
		}
		half := new(big.Int).Rsh(n, 1)
		if s.Safe && s.Bits > 64 && scratch.GCD(nil, nil, scratch.Mul(n, half), small).BitLen() > 1 {
			continue
		}
		if n.BitLen() == s.Bits && n.ProbablyPrime(0) && (!s.Safe || half.ProbablyPrime(20)) && n.ProbablyPrime(20) {
			return n, nil
		}
	}
	return nil, ctx.Err()
}

// smallPrimes returns their product, which weeds out most candidates cheaply.
func smallPrimes() *big.Int {
	product := big.NewInt(2)
	for n := int64(3); n < 700; n += 2 {
		if candidate := big.NewInt(n); new(big.Int).GCD(nil, nil, candidate, product).BitLen() == 1 {
			product.Mul(product, candidate)
		}
	}
	return product
}
